// The bound in world space, judged by posing every vertex.
#include "encoder/measure/sample_times.hpp"
#include "tests/support/poses.hpp"

namespace cubewarp::test {
namespace {

double furthest_in(const RoundTrip& trip, int steps) {
    return furthest_point(trip.source, trip.plain, steps);
}

// A chain of joints under a stretched and mirrored root, with a morphing box at its end and a few wide-apart keys.
Builder awkward_arm(Random& random) {
    Builder builder;
    const std::size_t clip = builder.add("animations", {{"name", "Reach"}});
    const std::size_t times = builder.add_times(samples::even_times(6, 1));
    std::size_t node = builder.add_node({{"scale", {-30, 5, 12}}, {"translation", {1e5, 0, 0}}});
    for (int i = 0; i < 4; ++i) {
        node = builder.add_node({{"translation", {0, 0.5, 0}}}, node);
        std::vector<Quat> keys = random.motion(6, random.between(1, 90));
        const char* interpolation = std::array{"LINEAR", "LINEAR", "STEP", "CUBICSPLINE"}[random.below(4)];
        if (interpolation[0] == 'C') keys = with_tangents(keys, {0.1F, 0, -0.2F, 0});
        builder.add_channel(clip, node, "rotation", times, builder.add_accessor(keys, "VEC4"), interpolation);
    }
    const std::vector<Float3> scales{{1, 1, 1}, {2, 1, 1}, {1, 3, 1}, {1, 1, 1}, {0, 0, 0}, {1, 1, 1}};
    builder.add_channel(clip, 2, "scale", times, builder.add_accessor(scales, "VEC3"));

    Geometry box;
    samples::add_box(box, {0, 0, 0}, {0.1, 0.1, 0.1});
    Json primitive = builder.make_primitive(box);
    primitive["targets"] = Json::array({{{"POSITION", builder.add_positions(std::vector<Float3>(24, {0, 3, 0}))}}});
    builder.json()["nodes"][node]["mesh"] = add_mesh(builder, primitive);
    builder.add_channel(clip, node, "weights", times,
                        builder.add_accessor(std::vector<float>{0, 1, 0, 1, 0, 1}, "SCALAR"));
    return builder;
}

EncodeOptions pose_options(double distance) {
    EncodeOptions options;
    options.pose_error_distance = distance;
    return options;
}

}  // namespace

TEST_CASE("the reported pose error is that of posing every vertex") {
    Random random(50);
    for (const Builder& builder : {samples::skinned_walk(), awkward_arm(random), awkward_arm(random)}) {
        const RoundTrip trip(builder);
        // The steps fall on the keys, and their number is what the test can afford.
        const double dense = furthest_in(trip, trip.source.json.contains("skins") ? 144 : 5000);
        CHECK(trip.report.error(Topic::pose).largest / dense == doctest::Approx(1).epsilon(0.002));
        CHECK(contains(trip.report.error(Topic::pose).where, "clip "));
    }
}

TEST_CASE("--pose-error holds between keys, and takes fewer bytes than an angle with the same pose error") {
    const RoundTrip by_angle(samples::skinned_walk());
    const double distance = by_angle.report.error(Topic::pose).largest;
    const RoundTrip by_pose(samples::skinned_walk(), pose_options(distance));
    CHECK(furthest_in(by_pose, 111) <= distance);
    CHECK(by_pose.report.error(Topic::pose).largest > 0.8 * distance);
    CHECK(by_pose.report.tally(Topic::tracks).bytes_after < by_angle.report.tally(Topic::tracks).bytes_after);
}

TEST_CASE("--pose-error holds through uneven and animated scale, mirrors, morphs and wide segments") {
    Random random(51);
    for (int trial = 0; trial < 12; ++trial) {
        EncodeOptions options = pose_options(std::pow(10, random.between(-0.8, 0.5)));
        options.layout = trial % 3 == 0 ? Layout::packed : Layout::stream;
        const RoundTrip trip(awkward_arm(random), options);
        CHECK(trip.report.left_alone.empty());
        CHECK(furthest_in(trip, 600) <= *options.pose_error_distance);
    }
}

TEST_CASE("--pose-error holds where a cubic curve passes near zero") {
    Random random(54);
    for (int trial = 0; trial < 10; ++trial) {
        std::vector<Quat> keys = random.motion(4, 8);
        for (float& component : keys[1]) component = -component;
        Builder builder = one_track(with_tangents(keys, {0.05F, 0, -0.1F, 0}), "CUBICSPLINE");
        builder.add_node({{"translation", {1, 0, 0}}}, 0);
        const RoundTrip trip(builder, pose_options(0.005));
        CHECK(furthest_in(trip, 20000) <= 0.005);
        CHECK(trip.report.error(Topic::pose).largest >= 0.99 * furthest_in(trip, 20000));
    }
}

TEST_CASE("every key is posed where channels have times of their own, or else a warning says so") {
    const auto staggered = [](std::size_t channels) {
        Builder builder;
        builder.add("animations", Json::object());
        const std::size_t keys = builder.add_accessor(Random(55).motion(40, 2), "VEC4");
        const std::size_t node = builder.add_node(Json::object());
        for (std::size_t i = 0; i < channels; ++i) {
            std::vector<float> times = samples::even_times(40, 1);
            for (float& time : times) time += static_cast<float>(i) / 1024;
            builder.add_channel(0, node, "rotation", builder.add_times(times), keys);
        }
        return Scene(open(builder));
    };
    const Scene few = staggered(200);
    CHECK(SampleTimes(few, few.clips[0]).key_count() == 8000);
    const Scene many = staggered(1000);
    CHECK(any_contains(measure(many, many, {Topic::pose}, Workers()).warnings,
                       "clip 0 has too many different key times"));
}

TEST_CASE("--pose-error allows for the morph targets of an instanced mesh") {
    Builder builder = one_track(Random(56).motion(30, 5));
    Json primitive = builder.make_primitive(ball());
    const std::vector<Float3> lift(ball().positions.size(), {0, 10, 0});
    primitive["targets"] = Json::array({{{"POSITION", builder.add_positions(lift)}}});
    const std::vector<Quat> rotations = Random(57).rotations(50);
    const Json instancing{{"attributes", {{"ROTATION", builder.add_accessor(rotations, "VEC4")}}}};
    builder.add_node(
        {{"mesh", add_mesh(builder, primitive)}, {"extensions", {{"EXT_mesh_gpu_instancing", instancing}}}}, 0);
    builder.add_channel(0, 1, "weights", 0, builder.add_accessor(std::vector<float>(30, 2), "SCALAR"));

    const RoundTrip trip(builder, pose_options(0.05));
    const auto keys = std::pair(values_at(trip.source, first_track), values_at(trip.plain, first_track));
    const auto coded = values_at(trip.plain, "/nodes/1/extensions/EXT_mesh_gpu_instancing/attributes/ROTATION");
    const auto tip = [](const Quat& key, const Quat& instance) {
        return Affine::from({}, scalar::multiply(widen(key), widen(instance)), {1, 1, 1}) * Vec3{0, 21, 0};
    };
    double furthest = 0;
    for (std::size_t key = 0; key < 30; ++key) {
        for (std::size_t i = 0; i < 50; ++i)
            furthest =
                std::max(furthest, length(minus(tip(keys.first[key], rotations[i]), tip(keys.second[key], coded[i]))));
    }
    CHECK(furthest > 0);
    CHECK(furthest <= trip.report.error(Topic::pose).largest);
    CHECK(trip.report.error(Topic::pose).largest <= 0.05);
}

TEST_CASE("a pose error that cannot be met names one that can") {
    const std::string message = refusal_of([] { return RoundTrip(samples::skinned_walk(), pose_options(1e-8)); });
    CHECK(contains(message, "--pose-error 1e-08 cannot be met (clip "));
    const double best = number_after(message, "best reachable value is ");
    const RoundTrip trip(samples::skinned_walk(), pose_options(best));
    CHECK(trip.report.error(Topic::pose).largest <= best);
    CHECK(trip.report.left_alone.empty());
}

TEST_CASE("a pose budget keeps a camera steady, and instances in place") {
    Builder builder = one_track(Random(52).motion(100, 2));
    CHECK(RoundTrip(builder, pose_options(0.01)).report.error(Topic::tracks).largest > 0.5);
    builder.add_node({{"camera", builder.add("cameras", {{"type", "perspective"}})}}, 0);
    CHECK(RoundTrip(builder, pose_options(0.01)).report.error(Topic::tracks).largest <= 0.05);

    const Json instancing{{"attributes", {{"ROTATION", builder.add_accessor(Random(53).rotations(50), "VEC4")}}}};
    builder.add_node({{"mesh", add_mesh(builder, builder.make_primitive(ball()))},
                      {"scale", {40, 40, 40}},
                      {"extensions", {{"EXT_mesh_gpu_instancing", instancing}}}});
    CHECK(RoundTrip(builder, pose_options(0.1)).report.error(Topic::instances).largest / degrees_per_radian * 40 <=
          0.01);
}

}  // namespace cubewarp::test
