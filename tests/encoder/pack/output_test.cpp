// The files that `pack` writes, from the library and from the program.
#include <stdexcept>
#include <string>

#include <cubewarp/runtime.hpp>

#include "encoder/validate/validate.hpp"
#include "tests/support/packing.hpp"
#include "tests/support/poses.hpp"
#include "tests/support/program.hpp"

namespace cubewarp::test {
namespace {

// They share their times and one track, and each has a channel at rest.
Builder rig_with_three_clips() {
    Random random(136);
    Builder builder = random_rig(random, 4, 2, 10, 20);
    builder.add_node({{"mesh", builder.add_mesh("ball", ball(4), Json::object())}}, 4);
    for (const char* name : {"Duck", "Spin"}) {
        const std::size_t clip = builder.add("animations", {{"name", name}});
        builder.add_channel(clip, 1, "rotation", 0, 1);
        builder.add_channel(clip, 2, "rotation", 0, builder.add_accessor(random.motion(10, 9), "VEC4"));
        builder.add_channel(clip, 3, "scale", 0, builder.add_accessor(std::vector(10, Float3{1, 1, 1}), "VEC3"));
    }
    return builder;
}

}  // namespace

TEST_CASE("pack_file writes what the program does, on any number of threads") {
    const Scratch scratch;
    const fs::path source = scratch.write("rig.glb", rig_with_three_clips().glb());
    REQUIRE(run(scratch, "pack rig.glb program.glb").status == 0);
    PackOptions options;
    for (options.threads = 1; options.threads <= 2; ++options.threads) {
        const Json report = Json::parse(pack_file(source, scratch / "library.glb", options));
        CHECK(text_of(scratch / "library.glb") == text_of(scratch / "program.glb"));
        CHECK(text(report, "output") == (scratch / "library.glb").string());
    }
}

TEST_CASE("pack_file writes nothing for a bad option or a broken file") {
    const Scratch scratch;
    CHECK_THROWS_AS(pack_file(plain_walk, scratch / "out.glb", packing_within(0)), std::invalid_argument);
    CHECK(contains(refusal_of([&] { pack_file(cases_folder / "broken/node_cycle.glb", scratch / "out.glb"); }),
                   "node_cycle.glb: /nodes"));
    CHECK(scratch.entries() == 0);
}

TEST_CASE("split packed clips have a file each, and play as unsplit ones do") {
    const Scratch scratch;
    const fs::path source = scratch.write("rig.glb", rig_with_three_clips().glb());
    PackOptions options;
    pack_file(source, scratch / "whole.glb", options);
    options.split_clips = true;
    pack_file(source, scratch / "split.gltf", options);

    const auto check_files = [&](const std::string& stem) {
        const Json json = Json::parse(text_of(scratch / (stem + ".gltf")));
        for (std::size_t clip = 0; clip < 3; ++clip) {
            const std::size_t view = json["animations"][clip]["extensions"]["CUBEWARP_packed_clips"]["bufferView"];
            const std::size_t buffer =
                json["bufferViews"][view]["extensions"]["CUBEWARP_rotation_compression"]["buffer"];
            CHECK(json["buffers"][buffer]["uri"] == stem + ".clip" + std::to_string(clip) + ".bin");
        }
        CHECK_FALSE(fs::exists(scratch / (stem + ".shared.bin")));
        CHECK(validate(scratch / (stem + ".gltf")).empty());
        CHECK(furthest_point(read_document(scratch / "whole.glb"), read_document(scratch / (stem + ".gltf")), 9) == 0);
        CHECK(Animation::load(scratch / (stem + ".gltf")).find_clip("Spin") == 2);
    };
    check_files("split");

    // A file that is packed already can be split without a second loss.
    pack_file(scratch / "whole.glb", scratch / "later.gltf", options);
    check_files("later");
}

TEST_CASE("whatever pack writes is valid") {
    const Scratch scratch;
    for (const auto& entry : fs::directory_iterator(cases_folder / "ordinary")) {
        if (entry.path().extension() == ".bin") continue;
        INFO(entry.path().filename().string());
        pack_file(entry.path(), scratch / "out.glb");
        for (const Finding& finding : validate(scratch / "out.glb"))
            FAIL_CHECK(std::string(finding.code), finding.pointer);
    }
}

}  // namespace cubewarp::test
