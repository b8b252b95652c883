// Blending, matrices, root motion and mirrored weights, against the same in double precision.
#include <cubewarp/runtime.hpp>

#include "decoder/scene/skinning.hpp"
#include "tests/support/allocations.hpp"
#include "tests/support/codec.hpp"
#include "tests/support/poses.hpp"

namespace cubewarp::test {
namespace {

// A random tree whose children come before their parents as often as not. Some nodes are still, and some morph.
Builder tangled_rig(Random& random, std::size_t count) {
    Builder builder;
    std::vector<std::size_t> by_depth;
    for (std::size_t node = 0; node < count; ++node) {
        builder.add("nodes", {{"name", "node" + std::to_string(node)},
                              {"translation", random.offset(0.3)},
                              {"rotation", random.rotation()}});
        by_depth.insert(by_depth.begin() + static_cast<std::ptrdiff_t>(random.below(node + 1)), node);
    }
    for (std::size_t i = 2; i < count; ++i)
        builder.json()["nodes"][by_depth[i - 1 - random.below(std::min<std::size_t>(i, 4))]]["children"].push_back(
            by_depth[i]);
    builder.json()["scenes"][0]["nodes"] = {by_depth[0], by_depth[1]};

    const std::size_t times = builder.add_times({0, 1});
    const auto pair_of = [&](auto make) { return std::vector{make(), make()}; };
    for (int i = 0; i < 3; ++i) {
        const std::size_t clip = builder.add("animations", Json::object());
        for (std::size_t node = 0; node < count; ++node) {
            if (node % 4 == 3) continue;
            builder.add_channel(clip, node, "rotation", times, builder.add_accessor(random.rotations(2), "VEC4"));
            builder.add_channel(
                clip, node, "translation", times,
                builder.add_accessor(pair_of([&] { return samples::narrow3(random.offset(0.3)); }), "VEC3"));
            const auto scale = [&] {
                return samples::narrow3({random.between(0.8, 1.2), random.between(0.8, 1.2), 1});
            };
            if (node % 5 == 0)
                builder.add_channel(clip, node, "scale", times, builder.add_accessor(pair_of(scale), "VEC3"));
            if (node % 7 == 0)
                builder.add_channel(
                    clip, node, "weights", times,
                    builder.add_accessor(pair_of([&] { return static_cast<float>(random.between(0, 1)); }), "SCALAR"));
        }
    }
    std::vector<Matrix4> binds;
    binds.reserve(2);
    for (int i = 0; i < 2; ++i) binds.push_back(Travel{random.normal(), random.normal(), random.normal()}.matrix());
    builder.add("skins", {{"joints", {1, 0}}, {"inverseBindMatrices", builder.add_accessor(binds, "MAT4")}});
    return builder;
}

struct ExactJoint {
    Vec4 rotation{};
    Vec3 translation{}, scale{};
    double weight = 0;

    ExactJoint() = default;
    ExactJoint(const LocalPose& pose, std::size_t joint)
        : rotation(widen(pose.rotations()[joint])),
          translation(to_vec3(pose.translations()[joint])),
          scale(to_vec3(pose.scales()[joint])),
          weight(pose.weights(joint).empty() ? 0 : pose.weights(joint)[0]) {}

    void mix_in(const ExactJoint& other, double share) {
        rotation = mix(rotation, 1, other.rotation, dot(rotation, other.rotation) < 0 ? -share : share);
        add_scaled(translation, other.translation, share);
        add_scaled(scale, other.scale, share);
        weight += share * other.weight;
    }

    void add(const ExactJoint& from, const ExactJoint& to, double share) {
        const Vec4 whole = scalar::multiply(conjugate(from.rotation), to.rotation);
        rotation = scalar::multiply(rotation, mix({0, 0, 0, 1}, 1 - share, whole, whole[3] < 0 ? -share : share));
        add_scaled(translation, minus(to.translation, from.translation), share);
        for (std::size_t k = 0; k < 3; ++k) scale[k] *= 1 + share * (to.scale[k] / from.scale[k] - 1);
        weight += share * (to.weight - from.weight);
    }
};

double largest_gap(const Matrix4& matrix, const Affine& exact) {
    double gap = std::abs(matrix[3]) + std::abs(matrix[7]) + std::abs(matrix[11]) + std::abs(matrix[15] - 1);
    for (std::size_t column = 0; column < 4; ++column)
        gap = std::max(gap, length((Affine::from_columns(matrix) - exact).column(column)));
    return gap;
}

// Hips under a turned and scaled armature, which go a quarter of the way round a circle of radius 2 in a second.
Animation circling_hips() {
    Builder builder;
    const Vec4 lying = turn({1, 0, 0}, -90);
    const Affine to_armature = Affine::from({}, lying, {0.5, 0.5, 0.5}).inverse();
    const std::size_t armature = builder.add_node({{"rotation", lying}, {"scale", {0.5, 0.5, 0.5}}});
    const std::size_t hips =
        builder.add_node({{"name", "Hips"}, {"translation", to_armature * Vec3{0, 1, 0}}}, armature);
    std::vector<Float3> places;
    std::vector<Quat> turns;
    for (int key = 0; key <= 30; ++key) {
        const double radians = key * std::numbers::pi / 60;
        places.push_back(samples::narrow3(
            to_armature * Vec3{2 - 2 * std::cos(radians), 1 + 0.1 * std::sin(4 * radians), 2 * std::sin(radians)}));
        turns.push_back(narrow(turn({0, 0, 1}, 3 * key)));
    }
    const std::size_t clip = builder.add("animations", Json::object());
    const std::size_t times = builder.add_times(samples::even_times(31, 1.0 / 30));
    builder.add_channel(clip, hips, "translation", times, builder.add_accessor(places, "VEC3"));
    builder.add_channel(clip, hips, "rotation", times, builder.add_accessor(turns, "VEC4"));
    return Animation::load(builder.glb());
}

double gap_between(const Travel& a, const Travel& b) {
    return std::hypot(a.x - b.x, a.z - b.z, std::remainder(a.radians - b.radians, 2 * std::numbers::pi));
}

}  // namespace

TEST_CASE("blends of masked and additive layers match the same in double precision") {
    for (const std::size_t count : {3, 21, 45}) {
        Random random(700 + count);
        const Animation animation = Animation::load(tangled_rig(random, count).glb());
        const LocalPose rest(animation);
        std::vector<LocalPose> poses(5, rest);
        Cursor cursor(animation);
        for (std::size_t i = 0; i < poses.size(); ++i)
            animation.sample(i % 3, random.between(0, 1), Ends::hold, cursor, poses[i]);
        JointMask mask(animation);
        for (float& weight : mask.weights())
            weight = random.below(3) == 0 ? 0 : static_cast<float>(random.between(0, 1));

        LocalPose blended(animation);
        on_every_target([&] {
            for (std::size_t layer_count = 0; layer_count <= poses.size(); ++layer_count) {
                std::vector<Layer> layers;
                for (std::size_t i = 0; i < layer_count; ++i)
                    layers.push_back({&poses[i], static_cast<float>(random.between(0, 1)), i % 2 == 1 ? &mask : nullptr,
                                      i % 3 == 1 ? &poses[i - 1] : nullptr});
                blended.blend(layers);

                ErrorStats gaps;
                for (std::size_t joint = 0; joint < animation.joints().size(); ++joint) {
                    const auto share_of = [&](const Layer& layer) {
                        return layer.weight * (layer.mask != nullptr ? mask.weights()[joint] : 1.0);
                    };
                    double total = 0;
                    for (const Layer& layer : layers) total += layer.relative_to == nullptr ? share_of(layer) : 0;
                    ExactJoint exact;
                    for (const Layer& layer : layers) {
                        if (layer.relative_to == nullptr)
                            exact.mix_in({*layer.pose, joint}, share_of(layer) / std::max(total, 1.0));
                    }
                    exact.mix_in({rest, joint}, std::max(0.0, 1 - total));
                    for (const Layer& layer : layers) {
                        if (layer.relative_to != nullptr)
                            exact.add({*layer.relative_to, joint}, {*layer.pose, joint}, share_of(layer));
                    }
                    const ExactJoint found(blended, joint);
                    gaps.add(rotation_degrees(found.rotation, exact.rotation) / degrees_per_radian +
                             std::abs(dot(found.rotation, found.rotation) - 1));
                    gaps.add(length(minus(found.translation, exact.translation)) +
                             length(minus(found.scale, exact.scale)) + std::abs(found.weight - exact.weight));
                }
                CHECK(gaps.largest < 1e-5);
            }
        });
    }
}

TEST_CASE("model and skinning matrices match the same in double precision, also for sockets, and at rest") {
    for (const std::size_t count : {3, 21, 45}) {
        Random random(710 + count);
        const Builder builder = tangled_rig(random, count);
        const Scene scene(open(builder));
        const Animation animation = Animation::load(builder.glb());
        const Skeleton skeleton = animation.skeleton();
        CHECK(skeleton.find("node2") == 2);
        CHECK(skeleton.find("tail") == Skeleton::none);
        if (count > 3) CHECK(skeleton.joint(3) == Skeleton::none);

        Cursor cursor(animation);
        LocalPose local(animation);
        ModelPose model(animation);
        ErrorStats gaps;
        for (std::size_t node = 0; node < count; ++node)
            gaps.add(largest_gap(model.matrices()[node], scene.rest_world[node]));
        on_every_target([&] {
            animation.sample(1, random.between(0, 1), Ends::hold, cursor, local);
            model.update(local);
            std::vector<Affine> exact(count);
            for (const std::size_t node : skeleton.parents_first()) {
                exact[node] = scene.nodes[node].rest;
                if (skeleton.joint(node) != Skeleton::none) {
                    const ExactJoint own(local, skeleton.joint(node));
                    exact[node] = Affine::from(own.translation, own.rotation, own.scale);
                }
                if (scene.nodes[node].parent != none) exact[node] = exact[scene.nodes[node].parent] * exact[node];
            }
            for (std::size_t node = 0; node < count; ++node) gaps.add(largest_gap(model.matrices()[node], exact[node]));
            std::array<Matrix4, 2> skin{};
            model.write_skin(0, skin);
            const std::vector<Affine> expected =
                skin_matrices(scene.skins[0], [&](std::size_t node) { return exact[node]; });
            for (std::size_t i = 0; i < skin.size(); ++i) gaps.add(largest_gap(skin[i], expected[i]));
        });
        CHECK(gaps.largest < 5e-5);
    }
}

TEST_CASE("root motion goes on across a loop's end, forwards and back, and leaves the pose in place") {
    const Animation animation = circling_hips();
    RootMotion root(animation, animation.skeleton().find("Hips"), RootMotion::Turns::travel);
    const auto along_circle = [](double seconds) {
        const double radians = seconds * std::numbers::pi / 2;
        return Travel{2 - 2 * std::cos(radians), 2 * std::sin(radians), radians};
    };
    for (const auto& [from, to] : {std::pair(0.1, 0.4), {0.9, 1.1}, {0.5, 7.3}, {2.2, -1.4}, {1000.9, 1001.1}})
        CHECK(gap_between(root.between(0, from, to, Ends::loop), along_circle(to - from)) < 1e-4);
    CHECK(gap_between(root.between(0, 0.5, 7, Ends::hold), along_circle(0.5)) < 1e-4);

    Cursor cursor(animation);
    LocalPose local(animation);
    ModelPose model(animation);
    animation.sample(0, 0.7, Ends::hold, cursor, local);
    model.update(local);
    const Vec3 in_place =
        (Affine::from_columns(root.of(local).inverse().matrix()) * Affine::from_columns(model.matrices()[1])).origin();
    CHECK(length(minus(in_place, {0, 1 + 0.1 * std::sin(1.4 * std::numbers::pi), 0})) < 1e-5);

    RootMotion straight(animation, 1);
    CHECK(gap_between(straight.between(0, 0, 2, Ends::loop), {4, 4, 0}) < 1e-4);
}

TEST_CASE("a mirror swaps left and right morph weights, within a face and between two eyes") {
    Builder builder;
    const std::size_t clip = builder.add("animations", Json::object());
    const std::size_t times = builder.add_times({0});
    const auto add_morphing = [&](const char* name, double x, const Json& targets, const std::vector<float>& weights) {
        Json primitive = builder.make_primitive(ball(3));
        primitive["targets"] = std::vector(weights.size(), Json{{"POSITION", primitive["attributes"]["POSITION"]}});
        const std::size_t mesh = add_mesh(builder, primitive);
        builder.json()["meshes"][mesh]["extras"]["targetNames"] = targets;
        builder.add_channel(clip, builder.add_node({{"name", name}, {"mesh", mesh}, {"translation", {x, 0, 0}}}),
                            "weights", times, builder.add_accessor(weights, "SCALAR"));
    };
    add_morphing("Face", 0, {"eyeBlinkLeft", "jawOpen", "eyeBlinkRight", "Sneer_L"}, {1, 2, 3, 4});
    add_morphing("Eye.L", 1, nullptr, {5, 6});
    add_morphing("Eye.R", -1, nullptr, {7, 8});
    const Animation animation = Animation::load(builder.glb());
    Cursor cursor(animation);
    LocalPose pose(animation);
    LocalPose mirrored(animation);
    animation.sample(0, 0, Ends::hold, cursor, pose);
    Mirror(animation).apply(pose, mirrored);
    CHECK(std::ranges::equal(mirrored.weights(0), std::array{3, 2, 1, 4}));
    CHECK(std::ranges::equal(mirrored.weights(1), std::array{7, 8}));
    CHECK(std::ranges::equal(mirrored.weights(2), std::array{5, 6}));
}

TEST_CASE("a whole frame allocates nothing, a mask takes a branch, and a sample forgets an edit") {
    const Animation animation = Animation::load(samples::skinned_walk().glb());
    const Skeleton skeleton = animation.skeleton();
    const auto joint_named = [&](const char* name) { return skeleton.joint(skeleton.find(name)); };
    Cursor cursor(animation);
    const LocalPose rest(animation);
    LocalPose pose(animation);
    LocalPose blended(animation);
    ModelPose model(animation);
    JointMask mask(animation);
    RootMotion root(animation, skeleton.find("Hips"));
    std::vector<Matrix4> skin(skeleton.skin_nodes(0).size());

    const std::size_t before = allocation_count();
    mask.set_branch(skeleton.find("RightArm"), 1);
    pose.edit_scales()[0] = {2, 2, 2};
    animation.sample(0, 0.3, Ends::loop, cursor, pose);
    blended.blend(std::array{Layer{&pose, 1, &mask}, Layer{&rest, 0.5F, nullptr, &rest}});
    model.update(blended);
    model.write_skin(0, skin);
    root.between(0, 0, 5, Ends::loop);
    CHECK(allocation_count() == before);

    CHECK(pose.scales()[0] == Float3{1, 1, 1});
    CHECK(mask.weights()[joint_named("RightHand")] == 1);
    CHECK(mask.weights()[joint_named("LeftHand")] == 0);
}

}  // namespace cubewarp::test
