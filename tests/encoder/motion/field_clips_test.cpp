// mirror, export and import, on files as exporters really write them.
#include "decoder/mirror/pairing.hpp"
#include "encoder/motion/mirror_clip.hpp"
#include "tests/support/program.hpp"

namespace cubewarp::test::field_clips {
namespace {

std::string field_case(const char* name) {
    return "'" + (cases_folder / "field" / name).string() + "' ";
}

Document avatar_clip() {
    return read_document(cases_folder / "field/avatar_clip.vrma");
}

// The node's translations in a clip, or nothing.
std::vector<float> translations_of(const Document& document, std::size_t clip, std::size_t node) {
    const Scene scene(document);
    for (const Channel& channel : scene.clips[clip].channels) {
        if (channel.node == node && channel.path == Path::translation)
            return scene.accessors[scene.clips[clip].samplers[channel.sampler].output].read<float>();
    }
    return {};
}

TEST_CASE("mirroring keeps an avatar's expressions, and a wink changes eyes") {
    constexpr std::size_t face = 11;
    Document happy = avatar_clip();
    const std::vector<float> weights = translations_of(happy, 0, face);
    REQUIRE(std::ranges::max(weights) == 1);
    motion::mirror_clip(happy, {"walk", Plane::yz, {}, {}});
    CHECK(translations_of(happy, 1, face) == weights);

    for (const bool has_both : {false, true}) {
        Document wink = avatar_clip();
        const Json::json_pointer presets("/extensions/VRMC_vrm_animation/expressions/preset");
        wink.json[presets] = {{"blinkLeft", {{"node", face}}}};
        if (has_both) wink.json[presets]["blinkRight"] = {{"node", 10}};
        motion::mirror_clip(wink, {"walk", Plane::yz, {}, {}});
        CHECK(translations_of(wink, 1, wink.json[presets]["blinkRight"]["node"]) == weights);
        CHECK(translations_of(wink, 1, face).empty());
    }
}

TEST_CASE("humanoid bones give sides where names do not, in each version of VRM") {
    Document document = avatar_clip();
    const auto opposites = [&] { return runtime::pair_joints(runtime::Rig(document, Scene(document)), {}); };
    const std::vector<std::size_t> by_name = opposites();
    REQUIRE(by_name[4] == 8);
    for (Json& node : document.json["nodes"]) node.erase("name");
    CHECK(opposites() == by_name);

    // The arms are now helpers, between the hips and the hands.
    Json bones = document.json["extensions"]["VRMC_vrm_animation"]["humanoid"]["humanBones"];
    for (const char* arm : {"leftUpperArm", "rightUpperArm"}) bones.erase(arm);
    document.json["extensions"] = {{"VRMC_vrm", {{"humanoid", {{"humanBones", bones}}}}}};
    CHECK(opposites() == by_name);
    Json list = Json::array();
    for (const auto& bone : bones.items()) list.push_back({{"bone", bone.key()}, {"node", bone.value()["node"]}});
    document.json["extensions"] = {{"VRM", {{"humanoid", {{"humanBones", list}}}}}};
    CHECK(opposites() == by_name);
}

TEST_CASE("a name that clips share gets a warning, and each of them can be mirrored") {
    const Scratch scratch;
    const std::string model = field_case("clips_share_a_name.glb");
    for (const std::string& command : {"export " + model + "a.npy", "mirror " + model + "a.glb"})
        CHECK(contains(run(scratch, command + " --clip walk").errors, R"(2 clips are named "walk")"));
    const Ran second = run(scratch, "mirror a.glb a.glb --clip 1");
    CHECK(contains(second.out, "walk_1_mirrored"));
    CHECK(second.errors.empty());
}

TEST_CASE("import moves nodes that have matrices") {
    const Scratch scratch;
    const std::string model = field_case("import_on_matrix_nodes.glb");
    REQUIRE(run(scratch, "export " + model + "a.npy --clip walk").status == 0);
    CHECK(contains(run(scratch, "import " + model + "a.npy a.glb --clip again").out, "its matrix became"));
    const Json hips = read_document(scratch / "a.glb").json["nodes"][1];
    CHECK((!hips.contains("matrix") && hips["translation"] == Json{0, 1, 0}));
}

TEST_CASE("a jump survives export and import") {
    const Scratch scratch;
    const std::string model = field_case("export_loses_jump.glb");
    REQUIRE(run(scratch, "export " + model + "a.npy --clip 0").status == 0);
    REQUIRE(run(scratch, "import " + model + "a.npy a.glb --clip again").status == 0);
    const Scene scene(read_document(scratch / "a.glb"));
    ErrorStats errors;
    for (const Channel& before : scene.clips[0].channels) {
        for (const Channel& after : scene.clips[1].channels) {
            if (before.node != after.node || before.path != Path::rotation || after.path != Path::rotation) continue;
            Curve a = scene.curve(scene.clips[0].samplers[before.sampler]);
            Curve b = scene.curve(scene.clips[1].samplers[after.sampler]);
            for (int milliseconds = 1; milliseconds < 1000 * scene.duration(scene.clips[0]); milliseconds += 7)
                errors.add(rotation_degrees(a.rotation(0.001 * milliseconds), b.rotation(0.001 * milliseconds)));
        }
    }
    CHECK(errors.count > 100);
    CHECK(errors.largest < 0.075);
}

TEST_CASE("export replaces its own .json, and no other") {
    const Scratch scratch;
    const std::string command = "export " + field_case("export_loses_jump.glb") + "walk.npy --clip 0";
    for (const std::string text : {R"({"names": ["mine"]})", "not JSON"}) {
        scratch.write("walk.json", text);
        CHECK(contains(run(scratch, command).errors, "which no export wrote"));
        CHECK((text_of(scratch / "walk.json") == text && scratch.entries() == 1));
    }
    fs::remove(scratch / "walk.json");
    for (int turn = 0; turn < 2; ++turn) CHECK(run(scratch, command).status == 0);
}

TEST_CASE("without a sidecar, import names its order of joints, and offers the skin's") {
    const Scratch scratch;
    Builder builder = samples::skinned_walk();
    Json& joints = builder.json()["skins"][0]["joints"];
    std::swap(joints[1], joints[4]);
    scratch.write("a.glb", builder.glb());
    REQUIRE(run(scratch, "export a.glb a.npy --clip Walk").status == 0);
    fs::remove(scratch / "a.json");

    const Ran assumed = run(scratch, "import a.glb a.npy b.glb --clip New");
    CHECK(contains(assumed.out, "order of their nodes' indices"));
    CHECK(contains(assumed.errors, "2 of the 15 joints"));
    for (const std::string order : {"nodes", "skin"}) {
        CHECK(run(scratch, "import a.glb a.npy b.glb --clip New --joint-order " + order).errors.empty());
        const Json channels = read_document(scratch / "b.glb").json["animations"].back()["channels"];
        CHECK(channels[1]["target"]["node"] == joints[order == "skin" ? 1 : 4]);
    }
}

}  // namespace
}  // namespace cubewarp::test::field_clips
