// The bound in world space, judged by posing every vertex.
#include "decoder/scene/poser.hpp"
#include "encoder/measure/sample_times.hpp"
#include "tests/support/files.hpp"

namespace cubewarp::test {
namespace {

// Every node's origin, then every vertex: morphed, then skinned or rigid.
std::vector<Vec3> all_points(const Scene& scene, const Poser& poser) {
    std::vector<Vec3> points;
    for (std::size_t i = 0; i < scene.nodes.size(); ++i) {
        const Node& node = scene.nodes[i];
        points.push_back(poser.world(i).origin());
        if (node.mesh == none) continue;
        const Primitive& primitive = scene.meshes[node.mesh].primitives[0];
        for (std::size_t v = 0; v < scene.accessors[primitive.position].count; ++v) {
            const auto read = [&](std::size_t accessor) {
                const Float3 value = scene.accessors[accessor].element<3>(v);
                return Vec3{value[0], value[1], value[2]};
            };
            Vec3 local = read(primitive.position);
            if (!primitive.target_positions.empty())
                add_scaled(local, read(primitive.target_positions[0]), poser.weights(i)[0]);
            Vec3 world = node.skin == none ? poser.world(i) * local : Vec3{};
            for (std::size_t k = 0; k < 2 && node.skin != none; ++k) {
                const Skin& skin = scene.skins[node.skin];
                const auto joint = static_cast<std::size_t>(scene.accessors[primitive.joints[0]].element<4>(v)[k]);
                add_scaled(world, poser.world(skin.joints[joint]) * (skin.inverse_binds[joint] * local),
                           scene.accessors[primitive.weights[0]].element<4>(v)[k]);
            }
            points.push_back(world);
        }
    }
    return points;
}

// With no step count, at the times that the report samples.
double furthest_point(const RoundTrip& trip, int steps_per_key = 0) {
    const Scene before(trip.source);
    const Scene after(trip.plain);
    double furthest = 0;
    for (std::size_t clip = 0; clip < before.clips.size(); ++clip) {
        const SampleTimes samples(before, before.clips[clip]);
        std::vector<double> times = samples.between(0, samples.key_count());
        if (steps_per_key > 0) {
            const double end = times.back();
            times.resize(samples.key_count() * static_cast<std::size_t>(steps_per_key));
            for (std::size_t i = 0; i < times.size(); ++i)
                times[i] = end * static_cast<double>(i) / static_cast<double>(times.size() - 1);
        }
        Poser a(before, before.clips[clip]);
        Poser b(after, after.clips[clip]);
        for (const double seconds : times) {
            a.pose(seconds);
            b.pose(seconds);
            const std::vector<Vec3> from = all_points(before, a);
            const std::vector<Vec3> to = all_points(after, b);
            for (std::size_t i = 0; i < from.size(); ++i) furthest = std::max(furthest, length(minus(from[i], to[i])));
        }
    }
    return furthest;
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
        CHECK(trip.report.error(Topic::pose).largest / furthest_point(trip) == doctest::Approx(1).epsilon(1e-6));
        CHECK(contains(trip.report.error(Topic::pose).where, "clip "));
    }
}

TEST_CASE("--pose-error holds between keys, and takes fewer bytes than an angle with the same pose error") {
    const RoundTrip by_angle(samples::skinned_walk());
    const double distance = by_angle.report.error(Topic::pose).largest;
    const RoundTrip by_pose(samples::skinned_walk(), pose_options(distance));
    CHECK(furthest_point(by_pose, 3) <= distance);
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
        CHECK(furthest_point(trip, 100) <= *options.pose_error_distance);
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
        CHECK(furthest_point(trip, 5000) <= 0.005);
        CHECK(trip.report.error(Topic::pose).largest >= 0.99 * furthest_point(trip, 5000));
    }
}

TEST_CASE("every key is posed where channels have times of their own, or else a warning says so") {
    const auto staggered = [](std::size_t channels) {
        Builder builder;
        builder.add("animations", Json::object());
        const std::size_t keys = builder.add_accessor(Random(55).motion(40, 2), "VEC4");
        for (std::size_t i = 0; i < channels; ++i) {
            std::vector<float> times = samples::even_times(40, 1);
            for (float& time : times) time += static_cast<float>(i) / 1024;
            builder.add_channel(0, builder.add_node(Json::object()), "rotation", builder.add_times(times), keys);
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
