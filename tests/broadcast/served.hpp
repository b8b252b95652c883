// Models to serve, and whether a recording equals one.
#pragma once

#include "broadcast/client/recording.hpp"
#include "samples/generator/cloth.hpp"
#include "tests/support/files.hpp"

namespace cubewarp::test {

// The walker, with a cubic track, a stepped one of uneven times, and coded translations.
inline Document served_skeleton() {
    Random random(110);
    Builder builder = samples::skinned_walk();
    const std::size_t times = builder.add_times({0.1F, 0.15F, 0.9F, 1.0F});
    const std::size_t prop = builder.add_node({{"name", "prop"}});
    builder.add_channel(0, prop, "rotation", times,
                        builder.add_accessor(with_tangents(random.motion(4, 20), {0.1F, 0, 0.2F, 0}), "VEC4"),
                        "CUBICSPLINE");
    builder.add_channel(0, prop, "scale", times,
                        builder.add_accessor(std::vector<Float3>{{1, 1, 1}, {2, 1, 1}, {2, 3, 1}, {2, 3, 4}}, "VEC3"),
                        "STEP");
    EncodeOptions options;
    options.translation_error_distance = 1e-4;
    options.meshopt = true;
    return RoundTrip(builder, options).coded;
}

inline Document served_flipbook() {
    EncodeOptions options;
    options.vertex_error_percent = 0.2;
    return RoundTrip(samples::waving_cloth(10, 8, 40, true), options).coded;
}

// Bit for bit: the clip's keys, and every attribute and morph target of the first primitive.
inline void check_recording(const Document& served, std::size_t clip, const Document& recorded) {
    REQUIRE(recorded.json["animations"].size() == 1);
    CHECK(recorded.json["animations"][0]["channels"] == served.json["animations"][clip]["channels"]);
    CHECK(recorded.json["nodes"] == served.json["nodes"]);
    std::size_t different = 0;
    const auto compare = [&](const Json& before, const Json& after) {
        const Json flat = before.flatten();
        for (const auto& [pointer, value] : flat.get_ref<const Json::object_t&>()) {
            const Json& other = after.at(Json::json_pointer(pointer));
            const bool same =
                value.is_number() ? elements_of(served, value) == elements_of(recorded, other) : value == other;
            if (!same) ++different;
        }
    };
    compare(served.json["animations"][clip]["samplers"], recorded.json["animations"][0]["samplers"]);
    for (const char* part : {"attributes", "targets"}) {
        compare(served.json["meshes"][0]["primitives"][0].value(part, Json::array({""})),
                recorded.json["meshes"][0]["primitives"][0].value(part, Json::array({""})));
    }
    CHECK(different == 0);
}

}  // namespace cubewarp::test
