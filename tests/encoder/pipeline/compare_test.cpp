// What `compare` notices in a file from another tool.
#include "encoder/pipeline/compare.hpp"
#include "tests/support/program.hpp"

namespace cubewarp::test {
namespace {

Report compared(const Builder& source, const Builder& result) {
    const Scratch scratch;
    return compare_files({scratch.write("a.glb", source.glb()), scratch.write("b.glb", result.glb())}, {}, {},
                         Workers(1))
        .report;
}

// A track that turns a node one unit away.
Builder lever(const std::vector<Quat>& keys, const std::vector<float>& times, std::string_view interpolation) {
    Builder builder;
    const std::size_t input = builder.add_times(times);
    builder.add_channel(builder.add("animations", Json::object()), builder.add_node({{"name", "arm"}}), "rotation",
                        input, builder.add_accessor(keys, "VEC4"), interpolation);
    builder.add_node({{"name", "hand"}, {"translation", {1, 0, 0}}}, 0);
    return builder;
}

constexpr Quat unturned{0, 0, 0, 1};
const Quat turned = narrow(samples::turn_about({0, 0, 1}, 60));

}  // namespace

TEST_CASE("compare follows names when another tool has reordered nodes, and fails on what it cannot match") {
    const Scratch scratch;
    const std::vector<Quat> keys{narrow(turn({0, 0, 1}, 0)), narrow(turn({0, 0, 1}, 40)), narrow(turn({0, 0, 1}, 60))};
    Builder source = one_track(keys);
    source.add_node({{"name", "tip"}, {"translation", {2, 0, 0}}}, 0);
    scratch.write("source.glb", source.glb());

    // The middle key is gone, so at one second the hand is 10 degrees short.
    Builder other;
    other.add_node({{"name", "new root"}});
    other.add_channel(other.add("animations", {{"name", "Run"}}), other.add_node({{"name", "hand.l"}}), "rotation",
                      other.add_times({0, 2}), other.add_accessor(std::vector{keys[0], keys[2]}, "VEC4"));
    scratch.write("other.glb", other.glb());
    CHECK(run(scratch, "compare source.glb other.glb --report r.json").status == 0);
    const Json report = Json::parse(text_of(scratch / "r.json"));
    CHECK(report["tracks"]["largest_degrees"].get<double>() == doctest::Approx(10));
    CHECK(report["pose"]["largest_distance"].get<double>() == doctest::Approx(4 * std::sin(5 / degrees_per_radian)));
    CHECK(report["pose"]["worst"] ==
          Json{{"clip", 0}, {"clip_name", "Run"}, {"node", 1}, {"node_name", "tip"}, {"seconds", 1}});

    other.json()["animations"][0]["name"] = "Walk";
    scratch.write("renamed.glb", other.glb());
    CHECK(run(scratch, "compare source.glb renamed.glb").status == 0);
    CHECK(run(scratch, "compare source.glb renamed.glb --pose-error 100").status == 1);
}

TEST_CASE("compare pairs nameless joints by their skin, and gives no pose error where it can pair none") {
    const Scratch scratch;
    Builder builder = samples::skinned_walk();
    for (Json& node : builder.json()["nodes"]) node.erase("name");
    scratch.write("source.glb", builder.glb());
    builder.add_node({{"name", "added"}});
    builder.json()["nodes"][2]["translation"][0] = 0.25;
    scratch.write("moved.glb", builder.glb());
    run(scratch, "compare source.glb moved.glb --report r.json");
    CHECK(Json::parse(text_of(scratch / "r.json"))["pose"]["largest_distance"].get<double>() == doctest::Approx(0.25));

    builder.json()["skins"][0]["joints"].erase(0);
    scratch.write("other.glb", builder.glb());
    CHECK(contains(run(scratch, "compare source.glb other.glb --report r.json").errors, "nothing can be matched"));
    CHECK_FALSE(Json::parse(text_of(scratch / "r.json")).contains("pose"));
}

TEST_CASE("compare finds an added key, an added channel and another interpolation") {
    const Builder still = lever({unturned, unturned}, {0, 1}, "LINEAR");
    const Builder spiked = lever({unturned, unturned, turned, unturned, unturned}, {0, 0.1F, 0.2F, 0.3F, 1}, "LINEAR");
    Builder added = still;
    added.add_channel(0, 1, "rotation", 0, added.add_accessor(std::vector{unturned, turned}, "VEC4"));
    CHECK(compared(still, added).error(Topic::between_keys).largest == doctest::Approx(60).epsilon(1e-4));

    const Builder stepped = lever({unturned, turned}, {0, 1}, "STEP");
    const Builder sliding = lever({unturned, turned}, {0, 1}, "LINEAR");
    for (const Report& report : {compared(still, spiked), compared(stepped, sliding), compared(sliding, stepped)}) {
        CHECK(report.error(Topic::between_keys).largest == doctest::Approx(60).epsilon(1e-4));
        CHECK(report.error(Topic::pose).largest == doctest::Approx(1).epsilon(1e-4));
    }
}

TEST_CASE("the pose error includes morph weights") {
    Builder source = one_track({unturned, turned});
    Json primitive = source.make_primitive(ball());
    const std::vector<Float3> lift(ball().positions.size(), {0, 3, 0});
    primitive["targets"] = Json::array({{{"POSITION", source.add_positions(lift)}}});
    const std::size_t face = source.add_node({{"mesh", add_mesh(source, primitive)}, {"scale", {2, 2, 2}}});
    const Builder dropped = source;
    source.add_channel(0, face, "weights", 0, source.add_accessor(std::vector<float>{0, 0.5}, "SCALAR"));
    CHECK(compared(source, source).error(Topic::pose).largest == 0);
    CHECK(compared(source, dropped).error(Topic::pose).largest == doctest::Approx(3));
}

TEST_CASE("the pose error includes instances, with no clip too") {
    const auto instanced = [](const Quat& rotation) {
        Builder builder;
        Geometry stick;
        samples::add_box(stick, {0, 0, 0}, {1, 0, 0});
        const Json attributes{{"ROTATION", builder.add_accessor(std::vector{unturned, rotation}, "VEC4")}};
        builder.add_node({{"mesh", add_mesh(builder, builder.make_primitive(stick))},
                          {"scale", {5, 5, 5}},
                          {"extensions", {{"EXT_mesh_gpu_instancing", {{"attributes", attributes}}}}}});
        return builder;
    };
    const Report report = compared(instanced(turned), instanced(unturned));
    CHECK(report.error(Topic::pose).largest == doctest::Approx(5));
    CHECK(report.error(Topic::pose).where == "node 0, instance 1");
}

}  // namespace cubewarp::test
