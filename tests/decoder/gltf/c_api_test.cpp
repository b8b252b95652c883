// The C function from a whole file to a plain GLB. tests/native/check.sh calls it from C, in its shared library.
#include <cubewarp/decoder.h>

#include <algorithm>
#include <span>
#include <string>

#include "tests/support/packing.hpp"

namespace cubewarp::test {

TEST_CASE("the C function decodes a packed GLB, and a .gltf with data URIs") {
    for (const fs::path& path : {packed_walk, cases_folder / "ordinary/uri_data.gltf"}) {
        cubewarp_glb glb{};
        {
            const std::string file = text_of(path);
            REQUIRE(cubewarp_decode_to_glb(file.data(), file.size(), 0, &glb) == CUBEWARP_OK);
        }
        CHECK(std::string(glb.error).empty());
        CHECK(std::ranges::equal(std::span(glb.data, glb.size), decode_to_glb(path)));
        cubewarp_free_glb(&glb);
        CHECK(glb.data == nullptr);
        cubewarp_free_glb(&glb);
    }
}

TEST_CASE("the C function gives a message for every failure") {
    const auto message_for = [](const std::string& file, std::uint64_t limit = 0) {
        cubewarp_glb glb{};
        CHECK(cubewarp_decode_to_glb(file.data(), file.size(), limit, &glb) == CUBEWARP_BAD_DATA);
        CHECK((glb.data == nullptr && glb.size == 0));
        std::string message = glb.error;
        cubewarp_free_glb(&glb);
        return message;
    };
    const std::string packed = text_of(packed_walk);
    CHECK_FALSE(message_for("").empty());
    CHECK(contains(message_for(packed.substr(0, 1000)), "shorter than its header says"));
    CHECK(contains(message_for(packed, 1000), "limit"));
    CHECK(contains(message_for(text_of(packed_walk.parent_path() / "../glTF-Cubewarp/SkinnedWalk.gltf")),
                   "SkinnedWalk.bin"));

    cubewarp_glb glb{};
    CHECK(cubewarp_decode_to_glb(nullptr, 4, 0, &glb) == CUBEWARP_BAD_ARGUMENT);
    CHECK(contains(glb.error, "null"));
    cubewarp_free_glb(&glb);
    CHECK(cubewarp_decode_to_glb(packed.data(), packed.size(), 0, nullptr) == CUBEWARP_BAD_ARGUMENT);
    cubewarp_free_glb(nullptr);
}

}  // namespace cubewarp::test
