#include "decoder/mirror/pairing.hpp"
#include "decoder/scene/poser.hpp"
#include "encoder/motion/mirror_clip.hpp"
#include "tests/support/program.hpp"

namespace cubewarp::test {
namespace {

// Symmetric limbs under a turned and scaled root. Every joint has axes of its own, and the right arm's are mirrored.
Builder twisted_rig(std::size_t axis, const Affine& facing) {
    Random random(100);
    Builder builder;
    const std::size_t clip = builder.add("animations", {{"name", "Throw"}});
    const std::size_t times = builder.add_times(samples::even_times(6, 0.2));
    std::vector<Affine> world;
    const auto add = [&](const std::string& name, std::size_t parent, Vec3 place, double scale, const char* mode) {
        std::swap(place[0], place[axis]);
        const Affine above = parent == none ? Affine() : world[parent];
        const Vec3 offset = above.inverse() * (facing * place);
        const Vec4 rest = random.rotation();
        world.push_back(above * Affine::from(offset, rest, {scale, scale, scale}));
        const std::size_t node = builder.add_node(
            {{"name", name}, {"translation", offset}, {"rotation", rest}, {"scale", {scale, scale, scale}}}, parent);
        if (mode == nullptr) return node;
        std::vector<Quat> keys = random.motion(6, 15);
        if (mode == std::string("CUBICSPLINE")) keys = with_tangents(keys, {0.3F, 0.1F, -0.2F, 0.1F});
        builder.add_channel(clip, node, "rotation", times, builder.add_accessor(keys, "VEC4"), mode);
        return node;
    };
    const std::size_t hips = add("Hips", add("Armature", none, {0.3, 0, 0}, 0.5, nullptr), {0, 1, 0}, 1, "LINEAR");
    std::vector<Float3> path(6);
    for (Float3& point : path) point = samples::narrow3(random.direction());
    builder.add_channel(clip, hips, "translation", times, builder.add_accessor(path, "VEC3"));
    const std::size_t left = add("arm.L", hips, {0.2, 1.4, 0.1}, 1, "CUBICSPLINE");
    const std::size_t right = add("arm.R", hips, {-0.2, 1.4, 0.1}, -1, "STEP");
    add("sword", add("hand.L", left, {0.7, 1.3, 0}, 1, "LINEAR"), {0.9, 1.3, 0}, 1, "LINEAR");
    add("hand.R", right, {-0.7, 1.3, 0}, 1, "LINEAR");
    return builder;
}

std::vector<std::size_t> opposites_of(const std::vector<std::pair<std::string, std::size_t>>& nodes,
                                      runtime::NamePairs given = {}) {
    Builder builder;
    Json joints;
    for (const auto& [name, parent] : nodes) joints.push_back(builder.add_node({{"name", name}}, parent));
    builder.add("skins", {{"joints", joints}});
    const Document document = open(builder);
    return runtime::pair_joints(runtime::Rig(document, Scene(document)), given);
}

}  // namespace

TEST_CASE("the usual names pair, and other joints are their own opposites or have none") {
    for (const auto& [left, right] :
         std::vector<std::pair<std::string, std::string>>{{"LeftArm", "RightArm"},
                                                          {"hand.l", "hand.r"},
                                                          {"Thigh_L", "Thigh_R"},
                                                          {"mixamorig:LeftUpLeg", "mixamorig:RightUpLeg"},
                                                          {"J_Bip_L_Foot", "J_Bip_R_Foot"},
                                                          {"leftUpperArm", "rightUpperArm"},
                                                          {"LHipJoint", "RHipJoint"},
                                                          {"lfemur", "rfemur"},
                                                          {"b_LeftLeg01_015", "b_RightLeg01_019"},
                                                          {"Bip01 L Calf", "Bip01 R Calf"},
                                                          {"arm_joint_L__4_", "arm_joint_R"},
                                                          {"左腕", "右腕"},
                                                          {"LEFTLEG", "RIGHTLEG"},
                                                          {"ARMLEFT", "ARMRIGHT"},
                                                          {"paw_FL", "paw_FR"},
                                                          {"paw.LF", "paw.RF"},
                                                          {"Lf_arm", "Rt_arm"}}) {
        const std::string name = left;
        INFO(name);
        CHECK(opposites_of(
                  {{"root", none}, {left, 0}, {"lowerback", 0}, {right, 0}, {"tip", 1}, {"tip", 3}, {"ear.L", 2}}) ==
              std::vector<std::size_t>{0, 3, 2, 1, 5, 4, none});
    }
    CHECK(opposites_of({{"Left_Wing_2_072", none},
                        {"Left_Wing_3_076", none},
                        {"Right_Wing_3_061", none},
                        {"Right_Wing_2_057", none}}) == std::vector<std::size_t>{3, 2, 1, 0});
    const std::vector<std::pair<std::string, std::size_t>> bird{
        {"body", none}, {"port", 0}, {"starboard", 0}, {"tip", 1}};
    using Pairs = std::vector<std::pair<std::string, std::string>>;
    CHECK(opposites_of(bird, Pairs{{"port", "2"}}) == std::vector<std::size_t>{0, 2, 1, none});
    CHECK(contains(refusal_of([&] { opposites_of(bird, Pairs{{"tip", "starboard"}}); }), "cannot be a pair"));
    CHECK(contains(refusal_of([&] { opposites_of(bird, Pairs{{"port", "aft"}}); }), "no node has that name"));
}

TEST_CASE("a mirrored clip is the reflection, whatever the axes and the facing, and the sampler plays the same") {
    for (const auto& [plane, degrees] : {std::pair(Plane::yz, 0), {Plane::xz, 0}, {Plane::xy, 0}, {Plane::yz, 25}}) {
        const auto axis = static_cast<std::size_t>(plane);
        const Affine facing = Affine::from({}, turn({0, 1, 0}, degrees), {1, 1, 1});
        Document document = open(twisted_rig(axis, facing));
        const motion::Mirrored result = motion::mirror_clip(document, {"Throw", plane, {}, {}});
        CHECK(result.pair_count == 2);
        CHECK(result.unpaired == std::vector<std::string>{"node \"sword\""});
        const Scene scene(document);
        Poser source(scene, scene.clips[0]);
        Poser mirrored(scene, scene.clips[1]);
        const std::vector<Affine> rest = rest_pose(scene);

        const Animation animation = Animation::load(plain_glb(document));
        Cursor cursor(animation);
        std::array poses{LocalPose(animation), LocalPose(animation), LocalPose(animation)};
        for (const double seconds : {0.0, 0.27, 0.5, 0.93}) {
            source.pose(seconds);
            mirrored.pose(seconds);
            // A point of skin, and not just the joint that carries it.
            for (const auto& [node, opposite] : {std::pair(2, 3), {3, 2}, {4, 6}, {6, 4}, {1, 1}}) {
                Vec3 point{0.4, 1.1, 0.3};
                const Vec3 carried = mirrored.world(node) * (rest[node].inverse() * (facing * point));
                point[axis] *= -1;
                Vec3 expected = source.world(opposite) * (rest[opposite].inverse() * (facing * point));
                expected[axis] *= -1;
                CHECK(length(minus(carried, expected)) < 1e-5);
            }
            animation.sample(0, seconds, Ends::hold, cursor, poses[0]);
            animation.sample(1, seconds, Ends::hold, cursor, poses[1]);
            Mirror(animation, plane).apply(poses[0], poses[2]);
            for (std::size_t joint = 0; joint < animation.joints().size(); ++joint) {
                CHECK(rotation_degrees(widen(poses[1].rotations()[joint]), widen(poses[2].rotations()[joint])) < 0.001);
                for (std::size_t k = 0; k < 3; ++k)
                    CHECK(std::abs(poses[1].translations()[joint][k] - poses[2].translations()[joint][k]) < 1e-5);
            }
        }
    }
}

TEST_CASE("a one-sided clip moves to a node that no clip moved, and the wrong plane is named") {
    const Scratch scratch;
    Builder builder = one_track({narrow(turn({1, 0, 0}, 10)), narrow(turn({1, 0, 0}, 40))}, "STEP");
    builder.json()["nodes"][0]["translation"] = {0, 0, 1};
    builder.add_node({{"name", "hand.r"}, {"translation", {0, 0, -1}}});
    scratch.write("a.glb", builder.glb());
    CHECK(contains(run(scratch, "mirror a.glb b.glb --clip Run").errors, "try --plane xy"));
    CHECK(run(scratch, "mirror a.glb b.glb --clip Run --plane xy").errors.empty());
    const Document mirrored = read_document(scratch / "b.glb");
    CHECK(mirrored.json["animations"][1]["channels"].size() == 1);
    CHECK(index_at(mirrored, "/animations/1/channels/0/target/node") == 1);
    CHECK(largest_between(values_at(mirrored, "/animations/1/samplers/0/output"),
                          {narrow(turn({1, 0, 0}, -10)), narrow(turn({1, 0, 0}, -40))}) < 1e-4);
    CHECK(Mirror(Animation::load(builder.glb()), Plane::xy).unpaired().empty());

    // Steps and split clips survive an export and an import.
    run(scratch, "encode a.glb split.gltf --split-clips");
    run(scratch, "export split.gltf run.npy --clip Run");
    REQUIRE(run(scratch, "import split.gltf run.npy more.gltf --clip Again").status == 0);
    CHECK(read_document(scratch / "more.gltf").json["animations"][1]["samplers"][0]["interpolation"] == "STEP");
    CHECK(fs::exists(scratch / "more.clip1.bin"));
}

TEST_CASE("mirror says which joints cross over by themselves, and which matrices it splits") {
    const Scratch scratch;
    Builder builder = samples::skinned_walk();
    Json& nodes = builder.json()["nodes"];
    for (Json& node : nodes) {
        if (node["name"] == "LeftArm") node["name"] = "Port";
        if (node["name"] == "RightArm") node["name"] = "Starboard";
    }
    scratch.write("walk.glb", builder.glb());
    CHECK(contains(run(scratch, "mirror walk.glb b.glb --clip Walk").errors, R"(no name gives a side to node "Port")"));

    builder = one_track({narrow(turn({1, 0, 0}, 10)), narrow(turn({1, 0, 0}, 40))});
    builder.json()["nodes"][0]["translation"] = {1, 0, 0};
    builder.add_node({{"name", "hand.r"}, {"matrix", {1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, -1, 0, 0, 1}}});
    scratch.write("a.glb", builder.glb());
    CHECK(
        contains(run(scratch, "mirror a.glb b.glb --clip Run").out, R"(so that the clip can move it: node "hand.r")"));
    const Json hand = read_document(scratch / "b.glb").json["nodes"][1];
    CHECK((!hand.contains("matrix") && hand["translation"] == Json{-1, 0, 0}));
}

TEST_CASE("a rest pose that is not symmetric gives way to the bind pose") {
    Builder builder = samples::skinned_walk();
    Document symmetric = open(builder);
    builder.json()["nodes"][3]["rotation"] = turn({0, 0, 1}, 70);
    Document posed = open(builder);
    for (Document* document : {&symmetric, &posed}) motion::mirror_clip(*document, {"Wave", Plane::yz, {}, {}});
    const std::string arm = "/animations/2/samplers/3/output";
    CHECK(largest_between(values_at(symmetric, arm), values_at(posed, arm)) < 1e-4);
}

TEST_CASE("mirroring an encoded clip twice returns it within the bound, and changes nothing else") {
    const Scratch scratch;
    const RoundTrip trip(samples::skinned_walk());
    scratch.write("a.glb", trip.file);
    CHECK(contains(run(scratch, "mirror a.glb b.glb --clip Walk").out, R"("Walk_mirrored", with 6 pairs)"));
    REQUIRE(run(scratch, "mirror b.glb c.glb --clip Walk_mirrored --plane YZ").status == 0);
    const Document twice = read_document(scratch / "c.glb");
    for (std::size_t i = 0; i < trip.coded.json["accessors"].size(); ++i)
        CHECK(elements_of(twice, i) == elements_of(trip.coded, i));
    for (int sampler = 0; sampler < 15; ++sampler) {
        const std::string output = "/samplers/" + std::to_string(sampler) + "/output";
        CHECK(is_coded(twice, "/animations/3" + output));
        CHECK(largest_between(values_at(twice, "/animations/0" + output), values_at(twice, "/animations/3" + output)) <=
              0.05);
    }
    CHECK(contains(run(scratch, "mirror b.glb c.glb --clip Walk").errors, "has a clip \"Walk_mirrored\" already"));
    scratch.write("map.json", std::string("[1]"));
    CHECK(
        contains(run(scratch, "mirror a.glb c.glb --clip Walk --map map.json").errors, "map.json: a map is an object"));
}

}  // namespace cubewarp::test
