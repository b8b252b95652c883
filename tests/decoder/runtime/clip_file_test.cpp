// Clips that are loaded one at a time, and on the skeleton of another file.
#include <cubewarp/encoder.hpp>
#include <cubewarp/runtime.hpp>

#include "tests/support/packing.hpp"

namespace cubewarp::test {
namespace {

LocalPose pose_of_clip(const Animation& animation, std::size_t clip, double seconds) {
    Cursor cursor(animation);
    LocalPose pose(animation);
    animation.sample(clip, seconds, Ends::hold, cursor, pose);
    return pose;
}

// Between the nodes of the same index.
double furthest_apart(const Animation& a, std::size_t a_clip, const Animation& b, std::size_t b_clip) {
    std::array models{ModelPose(a), ModelPose(b)};
    models[0].update(pose_of_clip(a, a_clip, 0.4));
    models[1].update(pose_of_clip(b, b_clip, 0.4));
    double furthest = 0;
    for (std::size_t node = 0; node < a.skeleton().size(); ++node) {
        for (std::size_t i = 0; i < 16; ++i)
            furthest =
                std::max<double>(furthest, std::abs(models[0].matrices()[node][i] - models[1].matrices()[node][i]));
    }
    return furthest;
}

}  // namespace

TEST_CASE("a clip loads without the other clips' files, and joins poses that were made before it") {
    const Scratch scratch;
    PackOptions options;
    options.split_clips = true;
    pack_file(plain_walk, scratch / "walk.gltf", options);
    const Animation whole = Animation::load(scratch / "walk.gltf");
    fs::remove(scratch / "walk.clip0.bin");

    AnimationFile file(scratch / "walk.gltf");
    CHECK(std::ranges::equal(file.clip_names(), std::array{"Walk", "Wave"}));
    const Animation bare = file.without_clips();
    CHECK(bare.clips().empty());
    Cursor cursor(bare);
    LocalPose pose(bare);

    const auto [waving, unbound] = file.add_clips(bare, std::array{file.find_clip("Wave")});
    CHECK(unbound.empty());
    CHECK(waving.clips()[0].duration_seconds == whole.clips()[1].duration_seconds);
    CHECK(furthest_apart(waving, 0, whole, 1) < 1e-6);
    waving.sample(0, 0.4, Ends::hold, cursor, pose);
    CHECK(std::ranges::equal(pose.rotations(), pose_of_clip(waving, 0, 0.4).rotations()));

    const std::string refusal = refusal_of([&] { file.add_clips(bare, std::array{file.find_clip("Walk")}); });
    CHECK(contains(refusal, "walk.gltf"));
    CHECK(contains(refusal, "walk.clip0.bin"));
    CHECK(contains(refusal_of([&] { file.find_clip("Run"); }), "\"Walk\", \"Wave\""));
}

TEST_CASE("loading clips decodes no mesh and reads no image") {
    const Bytes original = read_file(packed_walk);
    std::vector<std::uint8_t> damaged(original.begin(), original.end());
    for (const View& view : read_document(original).views) {
        if (view.decoded_size > 0) damaged[static_cast<std::size_t>(view.payload.data() - original.data())] = 0xFF;
    }
    CHECK(refusal_of([&] { read_document(Bytes(damaged)); }) != "accepted");
    CHECK(furthest_apart(Animation::load(damaged), 0, Animation::load(packed_walk), 0) == 0);

    Builder builder = one_track({{0, 0, 0, 1}, {0, 1, 0, 0}});
    builder.add("images", {{"uri", "../outside.png"}});
    const Scratch scratch;
    scratch.write("outside.png", std::string("no picture"));
    const fs::path path = scratch.write("inside/model.glb", builder.glb());
    CHECK(contains(refusal_of([&] { read_document(path); }), "outside"));
    CHECK(Animation::load(path).clips().size() == 1);
}

TEST_CASE("another file's clips go to the joints of the same names, and the rest are listed") {
    Builder model;
    const std::size_t hips = model.add_node({{"name", "Hips"}, {"translation", {0, 1, 0}}});
    const std::size_t hand = model.add_node({{"name", "Hand"}, {"translation", {1, 0, 0}}}, hips);
    const std::size_t socket = model.add_node({{"name", "Socket"}, {"scale", {2, 2, 2}}}, hand);
    model.add_node(Json::object());

    // Its nodes are in another order, and its hips stay at a rest of their own.
    Builder motion;
    const std::size_t clip = motion.add("animations", {{"name", "Reach"}});
    const std::size_t times = motion.add_times({0, 1});
    const std::size_t slide = motion.add_accessor(std::vector<Float3>{{0, 0, 0}, {4, 0, 0}}, "VEC3");
    for (const char* name : {"Tail", "Hand", ""})
        motion.add_channel(clip, motion.add_node({{"name", name}}), "translation", times, slide);
    motion.add_channel(clip, motion.add_node({{"name", "Hips"}, {"translation", {0, 3, 0}}}), "translation", times,
                       motion.add_accessor(std::vector<Float3>{{0, 3, 0}, {0, 3, 0}}, "VEC3"));

    for (const auto& bytes : {motion.glb(), PackTrip(motion, packing_within(1e-4)).file}) {
        AnimationFile clips(bytes);
        const auto [animation, unbound] = clips.add_clips(AnimationFile(model.glb()).without_clips(), std::array{clip});
        CHECK(unbound == std::vector<std::string>{"Tail", "node 2"});
        ModelPose placed(animation);
        placed.update(pose_of_clip(animation, animation.find_clip("Reach"), 0.5));
        CHECK(placed.matrices()[socket][12] == doctest::Approx(2).epsilon(1e-4));
        CHECK(placed.matrices()[socket][13] == 3);
        CHECK(placed.matrices()[socket][0] == 2);

        // Loaded whole, the model has no clip and so no joint.
        CHECK(clips.add_clips(Animation::load(model.glb()), std::array{clip}).unbound.size() == 4);
    }
}

TEST_CASE("a model's own clips bind although its nodes have no names, or equal ones") {
    Builder builder;
    const std::size_t clip = builder.add("animations", Json::object());
    const std::size_t times = builder.add_times({0, 1});
    Random random(720);
    for (const char* name : {"", "Bone", "", "Bone"})
        builder.add_channel(clip, builder.add_node({{"name", name}}), "rotation", times,
                            builder.add_accessor(random.rotations(2), "VEC4"));
    AnimationFile file(builder.glb());
    const auto [animation, unbound] = file.add_clips(file.without_clips(), std::array{clip});
    CHECK(unbound.empty());
    CHECK(furthest_apart(animation, 0, Animation::load(builder.glb()), 0) == 0);
}

TEST_CASE("a skeleton gives each node's name, parent and rest, and each skin's bind matrices") {
    const Scene scene(read_document(packed_walk));
    const Skeleton skeleton = Animation::load(packed_walk).skeleton();
    const auto is_near = [](const Matrix4& matrix, const Affine& exact) {
        const Affine gap = Affine::from_columns(matrix) - exact;
        return length(gap.column(0)) + length(gap.column(1)) + length(gap.column(2)) + length(gap.origin()) < 1e-6;
    };
    REQUIRE(skeleton.size() == scene.nodes.size());
    for (std::size_t node = 0; node < skeleton.size(); ++node) {
        CHECK(skeleton.name(node) == scene.nodes[node].name);
        CHECK(skeleton.parent(node) == scene.nodes[node].parent);
        CHECK(is_near(skeleton.rest(node), scene.nodes[node].rest));
    }
    REQUIRE(std::ranges::equal(skeleton.skin_nodes(0), scene.skins[0].joints));
    for (std::size_t i = 0; i < scene.skins[0].joints.size(); ++i)
        CHECK(is_near(skeleton.inverse_bind(0, i), scene.skins[0].inverse_binds[i]));
}

}  // namespace cubewarp::test
