// What every kind of data and every command gets from the one pipeline.
#include "encoder/codec/fit_packed.hpp"
#include "encoder/kinds/rotations/write_rotations.hpp"
#include "samples/generator/cloth.hpp"
#include "tests/support/program.hpp"

namespace cubewarp::test::rewrites {
namespace {

// A coder that is wrong: it codes the first track as if every key were the first.
class FrozenKind final : public DataKind {
  public:
    void find(const Source& source, Findings& findings) override {
        TargetList list(source, findings);
        list.add_tracks(Topic::tracks, "a rotation",
                        [](const Channel& channel) { return channel.path == Path::rotation; });
        targets_ = list.take();
    }

    void code(const Source& source, const Findings& /*findings*/, const Workers& workers, Coded& coded) override {
        const Target& target = targets_.front();
        const std::vector<Quat> keys(target.key_count, source.scene.accessors[target.accessor].element<4>(0));
        coded.parts = write_rotations({{{&target}, {}, *fit_to_error(keys, {0.01}), {}}}, workers);
    }

  private:
    std::vector<Target> targets_;
};

std::vector<Float3> slide(float reach) {
    std::vector<Float3> keys(30);
    for (std::size_t i = 0; i < keys.size(); ++i) keys[i] = {1 + reach * std::sin(0.3F * static_cast<float>(i)), 1, 1};
    return keys;
}

// A ball of radius 1 on each of some nodes, each with an accessor of its own for the same keys.
Builder driven_balls(std::string_view path, float reach, std::size_t count = 1) {
    Builder builder;
    const std::size_t clip = builder.add("animations", {{"name", "Move"}});
    const std::size_t times = builder.add_times(samples::even_times(30, 0.1));
    const std::size_t mesh = add_mesh(builder, builder.make_primitive(ball(4)));
    for (std::size_t i = 0; i < count; ++i)
        builder.add_channel(clip, builder.add_node({{"mesh", mesh}}), path, times,
                            builder.add_accessor(slide(reach), "VEC3"));
    return builder;
}

EncodeOptions everything_within(double distance) {
    EncodeOptions options;
    options.translation_error_distance = options.vertex_error_distance = distance;
    return options;
}

TEST_CASE("the final check refuses what a faulty coder made, and nothing is written") {
    const Scratch scratch;
    const fs::path source =
        scratch.write("in.glb", one_track({{0, 0, 0, 1}, narrow(samples::turn_about({0, 1, 0}, 20))}).glb());
    const Workers workers;
    const auto refusal_within = [&](double degrees) {
        return refusal_of([&] {
            rewrite_file({source, scratch / "out.glb"}, {}, workers, [&](Document& document) {
                DataKinds kinds;
                kinds.push_back(std::make_unique<FrozenKind>());
                Rewrite rewrite(document, workers);
                rewrite.install(rewrite.code(kinds));
                rewrite.arrange({});
                return rewrite.finish(all_topics(), {.rotation = {degrees}});
            });
        });
    };
    CHECK(contains(refusal_within(19), "check of its own output failed: rotation tracks stray 20"));
    CHECK(scratch.entries() == 1);
    CHECK(refusal_within(21) == "accepted");
}

TEST_CASE("the error of a clip that only scales is measured") {
    const RoundTrip trip(driven_balls("scale", 0.5F), everything_within(0.001));
    const double reported = trip.report.error(Topic::vectors).largest;
    CHECK(reported <= 0.001);
    // The ball's own vertices move, and the figure covers them.
    CHECK(trip.report.error(Topic::pose).largest > 0);
    CHECK(reported >= trip.report.error(Topic::pose).largest);
}

TEST_CASE("compare holds translations and scales to --translation-error") {
    const Scratch scratch;
    for (const char* path : {"translation", "scale"}) {
        scratch.write("source.glb", driven_balls(path, 0.5F).glb());
        scratch.write("result.glb", driven_balls(path, 0.51F).glb());
        CHECK(run(scratch, "compare source.glb source.glb --translation-error 0").status == 0);
        CHECK(run(scratch, "compare source.glb result.glb --translation-error 2cm").status == 0);
        const Ran ran = run(scratch, "compare source.glb result.glb --translation-error 9mm");
        CHECK(ran.status == 1);
        CHECK(contains(ran.errors, "translations and scales stray"));
    }
}

TEST_CASE("equal translation tracks are stored once") {
    const RoundTrip one(driven_balls("translation", 0.5F), everything_within(0.001));
    const RoundTrip many(driven_balls("translation", 0.5F, 5), everything_within(0.001));
    CHECK(many.report.tally(Topic::vectors).items == 5 * 30);
    CHECK(many.report.tally(Topic::vectors).bytes_after == one.report.tally(Topic::vectors).bytes_after);
    CHECK(values_at<Float3>(many.plain, "/animations/0/samplers/4/output") ==
          values_at<Float3>(one.plain, first_track));
}

TEST_CASE("an accessor that an unknown extension pins gets its warning, whatever its kind") {
    Builder frames;
    add_mesh(frames, frames.make_primitive(ball(4)));
    const std::vector<std::pair<Builder, std::string>> cases{
        {one_track(Random(3).motion(9, 5)), first_track},
        {frames, first_attributes + "TANGENT"},
        {driven_balls("translation", 0.5F), first_track},
        {samples::waving_cloth(4, 4, 6, false), "/meshes/0/primitives/0/targets/2/POSITION"}};
    for (auto [builder, pointer] : cases) {
        const std::size_t pinned = builder.json().at(Json::json_pointer(pointer));
        builder.json()["extensions"]["ACME_probe"] = {{"accessor", pinned}};
        const RoundTrip trip(builder, everything_within(0.01));
        CHECK(is_coded(trip.coded, pointer));
        CHECK(trip.keeps_accessor(pinned));
        CHECK(any_contains(trip.report.warnings, R"(because the key "accessor" in "ACME_probe")"));
    }
}

TEST_CASE("mirror codes the new clip's translations only if the file's are coded") {
    const Scratch scratch;
    const Builder builder = driven_balls("translation", 0.5F);
    scratch.write("coded.glb", RoundTrip(builder, everything_within(0.001)).file);
    scratch.write("exact.glb", RoundTrip(builder).file);
    const std::string mirrored = "/animations/1/samplers/0/output";
    for (const std::string name : {"coded", "exact"}) {
        REQUIRE(run(scratch, "mirror " + name + ".glb out.glb --clip Move").status == 0);
        const Document out = read_document(scratch / "out.glb");
        CHECK(is_coded(out, mirrored) == (name == "coded"));
        const std::vector<Float3> before = values_at<Float3>(out, first_track);
        const std::vector<Float3> after = values_at<Float3>(out, mirrored);
        for (std::size_t key = 0; key < before.size(); ++key) CHECK(std::abs(before[key][0] + after[key][0]) <= 2e-4);
    }
}

TEST_CASE("a model's buffers tell whether it is split, and not its name") {
    const Scratch scratch;
    Builder with_mesh = one_track(Random(4).motion(9, 5));
    add_mesh(with_mesh, with_mesh.make_primitive(ball(4)));
    for (const Builder& builder : {with_mesh, one_track(Random(4).motion(9, 5))}) {
        scratch.write("in.glb", builder.glb());
        const auto stays_split = [&](const std::string& name, const std::string& options) {
            const Scratch out;
            REQUIRE(run(scratch, ("encode in.glb " + name).append(options)).status == 0);
            REQUIRE(run(scratch, "mirror " + name + " " + (out / "both.gltf").string() + " --clip Run").status == 0);
            // The one joint has no opposite, so both clips play the same keys.
            return fs::exists(out / "both.shared.bin");
        };
        CHECK_FALSE(stays_split("fox.clips.gltf", ""));
        CHECK_FALSE(stays_split("fox.clip0.gltf", ""));
        CHECK(stays_split("wolf.gltf", " --split-clips"));
    }
}

}  // namespace
}  // namespace cubewarp::test::rewrites
