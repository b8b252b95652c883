// A packed clip whose JSON does not fit its payload. Reading names the fault, and validate labels it.
#include <functional>
#include <string>
#include <vector>

#include "encoder/validate/validate.hpp"
#include "tests/support/packing.hpp"
#include "tests/support/poses.hpp"

namespace cubewarp::test {
namespace {

struct PackedFault {
    std::string code;
    std::string refusal;  // "accepted" for a fault that reading can do without.
    std::function<void(Json& root, Json& clip)> damage;
};

const std::vector<PackedFault> packed_faults{
    {"SCHEMA", "has no \"bufferView\"",
     [](Json&, Json& clip) { clip["extensions"]["CUBEWARP_packed_clips"] = Json::object(); }},
    {"UNREADABLE", "/bufferViews/99, which does not exist",
     [](Json&, Json& clip) { clip["extensions"]["CUBEWARP_packed_clips"]["bufferView"] = 99; }},
    {"NOT_DECLARED", "accepted", [](Json& root, Json&) { root["extensionsUsed"] = {"CUBEWARP_rotation_compression"}; }},
    {"NOT_REQUIRED", "accepted",
     [](Json& root, Json&) { root["extensionsRequired"] = {"CUBEWARP_rotation_compression"}; }},
    {"CLIP_VIEW", "holds no payload of mode CLIP",
     [](Json& root, Json& clip) {
         clip["extensions"]["CUBEWARP_packed_clips"]["bufferView"] = root["bufferViews"].size();
         root["bufferViews"].push_back({{"buffer", 0}, {"byteLength", 4}});
     }},
    {"CLIP_STAND_IN", "must have the last sampler", [](Json&, Json& clip) { clip["channels"].clear(); }},
    {"CLIP_STAND_IN", "must have the last sampler",
     [](Json&, Json& clip) { clip["samplers"].push_back(Json(clip["samplers"][0])); }},
    {"CLIP_STAND_IN", "must have the last sampler",
     [](Json&, Json& clip) { clip["channels"].push_back(Json(clip["channels"][0])); }},
    {"CLIP_STAND_IN", "accepted", [](Json&, Json& clip) { clip["channels"][0]["target"].erase("node"); }},
    {"CLIP_STAND_IN", "accepted", [](Json& root, Json&) { root["accessors"].back().erase("bufferView"); }},
    {"CLIP_CHANNELS", "expects another number of channels",
     [](Json&, Json& clip) {
         for (const char* list : {"channels", "samplers"}) clip[list].push_back(Json(clip[list][0]));
         clip["channels"][1]["sampler"] = 1;
     }},
    {"CLIP_CHANNELS", "/nodes/2, which does not exist",
     [](Json& root, Json&) {
         root["animations"][0]["channels"][0]["target"]["node"] = 0;
         root["nodes"].erase(2);
         root["nodes"][1].erase("children");
     }},
    {"ACCESSOR_FORMAT", "accepted", [](Json& root, Json&) { root["accessors"].back()["componentType"] = 5121; }},
    {"ACCESSOR_SHAPE", "accepted", [](Json& root, Json&) { root["accessors"].back()["type"] = "VEC2"; }},
    {"VIEW_STRIDE", "accepted", [](Json& root, Json&) { root["bufferViews"].back()["byteStride"] = 16; }},
};

}  // namespace

TEST_CASE("each fault in a packed clip is refused by name, or read past, and has a label") {
    Random random(137);
    const Scratch scratch;
    pack_file(scratch.write("rig.glb", random_rig(random, 2, 1, 5, 20).glb()), scratch / "packed.gltf");
    REQUIRE(validate(scratch / "packed.gltf").empty());
    for (const PackedFault& fault : packed_faults) {
        Json root = Json::parse(text_of(scratch / "packed.gltf"));
        fault.damage(root, root["animations"][0]);
        const fs::path path = scratch.write("damaged.gltf", root.dump());
        const std::string refusal = refusal_of([&] { read_document(path); });
        INFO(fault.code, ": ", refusal);
        CHECK(contains(refusal, fault.refusal));
        CHECK((refusal == "accepted" || contains(refusal, "/animations/0")));

        const std::vector<Finding> findings = validate(path);
        REQUIRE(findings.size() == 1);
        CHECK(findings[0].code == fault.code);
        CHECK(root.contains(Json::json_pointer(findings[0].pointer)));
    }
}

TEST_CASE("the times of a payload count towards the limit on a model's size, for each clip that names it") {
    Random random(139);
    const Scratch scratch;
    pack_file(scratch.write("rig.glb", random_rig(random, 2, 1, 5000, 20).glb()), scratch / "packed.gltf");
    Json root = Json::parse(text_of(scratch / "packed.gltf"));
    ReadOptions options;
    options.max_decoded_bytes = 1 << 20;
    const auto refusal_with = [&](std::size_t clips) {
        root["animations"] = std::vector(clips, root["animations"][0]);
        return refusal_of([&] { read_document(scratch.write("shared.gltf", root.dump()), options); });
    };
    CHECK(refusal_with(2) == "accepted");
    CHECK(contains(refusal_with(60), "its channels would take the decoded model over the limit"));
}

TEST_CASE("the channels of packed clips count towards the limit on a model's size") {
    Random random(138);
    const PackTrip trip(random_rig(random, 20, 3, 2, 20));
    ReadOptions options;
    options.max_decoded_bytes = 2 * uint_member(trip.stored["bufferViews"].back(), "byteLength");
    CHECK(contains(refusal_of([&] { decode_to_glb(trip.file, options); }),
                   "/animations/0/extensions/CUBEWARP_packed_clips: its channels would"));
}

}  // namespace cubewarp::test
