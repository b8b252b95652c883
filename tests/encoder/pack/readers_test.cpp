// Every command and library reads a packed file. The viewer and the broadcast have tests of it in their own suites.
#include <algorithm>
#include <array>
#include <string>

#include <cubewarp/runtime.hpp>
#include <cubewarp/tinygltf.hpp>

#include "tests/support/packing.hpp"
#include "tests/support/program.hpp"

namespace cubewarp::test {
namespace {

// Holds plain.glb and packed.glb.
struct Walkers : Scratch {
    Walkers() {
        fs::copy(plain_walk, *this / "plain.glb");
        fs::copy(packed_walk, *this / "packed.glb");
    }

    std::string output_of(const std::string& arguments) const {
        const Ran ran = run(*this, arguments);
        INFO(ran.errors);
        REQUIRE(ran.status == 0);
        return ran.out;
    }

    Json json_of(const std::string& name) const { return stored_json(read_file(*this / name)); }
};

}  // namespace

TEST_CASE("decode spells a packed file's channels out, and compare measures it") {
    const Walkers files;
    files.output_of("decode packed.glb decoded.glb");
    const Json decoded = files.json_of("decoded.glb");
    CHECK_FALSE(contains(decoded.dump(), "CUBEWARP"));
    CHECK(decoded["animations"][1]["channels"] == files.json_of("plain.glb")["animations"][1]["channels"]);
    CHECK(contains(files.output_of("compare plain.glb packed.glb --pose-error 1mm"), "rotation tracks"));
    CHECK(run(files, "compare plain.glb packed.glb --pose-error 0.1mm").status == 1);
}

TEST_CASE("info describes a packed file as it is stored, and validate accepts it") {
    const Walkers files;
    const Json info = Json::parse(files.output_of("info packed.glb --json"));
    CHECK(info["extensions_required"] == files.json_of("packed.glb")["extensionsRequired"]);
    CHECK(info["not_yet_coded"].empty());
    std::size_t channels = 0;
    for (const Json& payload : info["payloads"]) channels += uint_member(payload, "channels");
    const Json clips = files.json_of("plain.glb")["animations"];
    CHECK(channels == clips[0]["channels"].size() + clips[1]["channels"].size());

    const std::string text = files.output_of("info packed.glb");
    CHECK(contains(text, "coded CLIP"));
    CHECK(contains(text, "packed clips 2, with channels " + std::to_string(channels)));
    CHECK(files.output_of("validate packed.glb") == "packed.glb: valid\n");
}

TEST_CASE("pack and encode leave a packed file as it is") {
    const Walkers files;
    const Json info = Json::parse(files.output_of("info packed.glb --json"));
    for (const std::string command : {"pack", "encode --translation-error 1mm"}) {
        CAPTURE(command);
        files.output_of(command + " packed.glb again.glb --report report.json");
        CHECK(text_of(files / "again.glb") == text_of(packed_walk));
        const Json report = Json::parse(text_of(files / "report.json"));
        for (const char* key : {"binary_bytes_before", "binary_bytes_after"})
            CHECK(report[key] == info["binary_bytes"]);
    }
}

TEST_CASE("a fallback spells packed clips out, for a loader without the extensions") {
    const Walkers files;
    files.output_of("encode packed.glb portable.glb --fallback");
    const Json json = files.json_of("portable.glb");
    CHECK_FALSE(json.contains("extensionsRequired"));
    CHECK(json["animations"][0]["channels"] == files.json_of("plain.glb")["animations"][0]["channels"]);
    CHECK(files.output_of("validate portable.glb") == "portable.glb: valid\n");
}

TEST_CASE("export takes a packed clip") {
    const Walkers files;
    files.output_of("decode packed.glb decoded.glb");
    files.output_of("export packed.glb packed.npy --clip Wave --format quaternion");
    files.output_of("export decoded.glb decoded.npy --clip Wave --format quaternion");
    CHECK(text_of(files / "packed.npy") == text_of(files / "decoded.npy"));
}

TEST_CASE("mirror packs its clip in a packed file, within the tolerance" * doctest::test_suite("long")) {
    const Walkers files;
    files.output_of("decode packed.glb decoded.glb");
    files.output_of("mirror decoded.glb exact.glb --clip Wave");
    CHECK(contains(files.output_of("mirror packed.glb both.glb --clip Wave"), "it is packed"));
    files.output_of("compare exact.glb both.glb --pose-error 0.05%");
    files.output_of("validate both.glb");
    const Json clips = files.json_of("both.glb")["animations"];
    REQUIRE(clips.size() == 3);
    for (const Json& clip : clips) {
        CHECK(extension(clip, "CUBEWARP_packed_clips") != nullptr);
        CHECK(clip["channels"].size() == 1);
    }
    CHECK(fs::file_size(files / "both.glb") < fs::file_size(packed_walk) + 1500);

    CHECK(run(files, "compare exact.glb both.glb --pose-error 0.05mm").status == 1);
    files.output_of("mirror packed.glb fine.glb --clip Wave --tolerance 0.05mm");
    files.output_of("compare exact.glb fine.glb --pose-error 0.05mm");
    files.output_of("mirror packed.glb encoded.glb --clip Wave --rotation-error 0.025");
    files.output_of("compare exact.glb encoded.glb --rotation-error 0.025");
    for (const std::string wrong : {"plain.glb no.glb --tolerance 1mm", "packed.glb no.glb --tolerance 0"})
        CHECK(run(files, "mirror --clip Wave " + wrong).status == 2);
}

TEST_CASE("mirror leaves the other clips of a packed file as they are, even the plain tracks of an imported one") {
    const Walkers files;
    files.output_of("export plain.glb walk.npy --clip Walk");
    files.output_of("import packed.glb walk.npy three.glb --clip Again");
    files.output_of("mirror three.glb four.glb --clip Walk");
    const Document before = read_document(files / "three.glb");
    const Document after = read_document(files / "four.glb");
    for (std::size_t clip = 0; clip < 3; ++clip) {
        for (std::size_t channel = 0; channel < before.json["animations"][clip]["channels"].size(); ++channel) {
            CHECK(elements_of(before, sampler_of(before, channel, clip)["output"]) ==
                  elements_of(after, sampler_of(after, channel, clip)["output"]));
        }
    }
    CHECK(extension(files.json_of("four.glb")["animations"][3], "CUBEWARP_packed_clips") != nullptr);
}

TEST_CASE("the sampler plays a packed file as it plays the source") {
    const std::array animations{Animation::load(plain_walk), Animation::load(packed_walk)};
    std::array cursors{Cursor(animations[0]), Cursor(animations[1])};
    std::array poses{LocalPose(animations[0]), LocalPose(animations[1])};
    REQUIRE(animations[0].joints().size() == animations[1].joints().size());
    double degrees = 0;
    double distance = 0;
    for (std::size_t clip = 0; clip < 2; ++clip) {
        CHECK(animations[0].clips()[clip].duration_seconds == animations[1].clips()[clip].duration_seconds);
        for (int step = 0; step < 30; ++step) {
            for (const std::size_t i : {0, 1})
                animations[i].sample(clip, 0.07 * step, Ends::loop, cursors[i], poses[i]);
            for (std::size_t joint = 0; joint < animations[0].joints().size(); ++joint) {
                degrees = std::max(
                    degrees, rotation_degrees(widen(poses[0].rotations()[joint]), widen(poses[1].rotations()[joint])));
                distance = std::max(distance, length(minus(to_vec3(poses[0].translations()[joint]),
                                                           to_vec3(poses[1].translations()[joint]))));
            }
        }
    }
    // The tolerance is about a millimetre, which is under a degree at the shortest reach, a hand's.
    CHECK(degrees < 1);
    CHECK(distance < 0.001);
}

TEST_CASE("load_model gives a packed file ordinary channels") {
    const tinygltf::Model plain = load_model(plain_walk);
    const tinygltf::Model packed = load_model(packed_walk);
    CHECK(packed.extensionsRequired.empty());
    REQUIRE(packed.animations.size() == 2);
    for (std::size_t clip = 0; clip < 2; ++clip) {
        const tinygltf::Animation& before = plain.animations[clip];
        const tinygltf::Animation& after = packed.animations[clip];
        CHECK(after.extensions.empty());
        REQUIRE(after.channels.size() == before.channels.size());
        for (std::size_t i = 0; i < before.channels.size(); ++i) {
            CHECK(after.channels[i].target_node == before.channels[i].target_node);
            CHECK(after.channels[i].target_path == before.channels[i].target_path);
            const tinygltf::AnimationSampler& sampler = after.samplers[after.channels[i].sampler];
            CHECK(packed.accessors[sampler.output].count == packed.accessors[sampler.input].count);
        }
    }
}

}  // namespace cubewarp::test
