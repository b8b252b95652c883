// compare --tolerance, which poses each file with its own meshes.
#include "encoder/pipeline/compare.hpp"
#include "tests/support/program.hpp"

namespace cubewarp::test::gate {
namespace {

// A ball of radius 1 whose upper half follows a second joint, with a morph target that dents it.
struct Puppet {
    Geometry geometry = ball(8);
    float dent = 0.2F;
    Float3 mesh_offset{};  // Taken out of the vertices and put into the bind matrices, as a quantising tool does.

    Puppet() {
        for (const Float3& position : geometry.positions) {
            geometry.joints.push_back({0, 1, 0, 0});
            geometry.weights.push_back(position[1] > 0.1F ? Quat{0, 1, 0, 0} : Quat{1, 0, 0, 0});
        }
    }

    Builder build() const {
        Builder builder;
        Geometry moved = geometry;
        std::vector<Float3> offsets;
        for (Float3& position : moved.positions) {
            offsets.push_back({position[0] > 0.5F ? -dent : 0, 0, 0});
            for (std::size_t k = 0; k < 3; ++k) position[k] -= mesh_offset[k];
        }
        Json primitive = builder.make_primitive(moved);
        primitive["targets"] = Json::array({{{"POSITION", builder.add_positions(offsets)}}});
        const std::size_t hips = builder.add_node({{"name", "hips"}});
        const std::size_t head = builder.add_node({{"name", "head"}}, hips);
        const std::array<float, 16> bind{
            1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, mesh_offset[0], mesh_offset[1], mesh_offset[2], 1};
        const std::size_t skin = builder.add(
            "skins",
            {{"joints", {hips, head}}, {"inverseBindMatrices", builder.add_accessor(std::vector(2, bind), "MAT4")}});
        builder.add_node({{"mesh", add_mesh(builder, primitive)}, {"skin", skin}});
        const std::vector<Quat> nod{{0, 0, 0, 1}, narrow(samples::turn_about({1, 0, 0}, 25))};
        builder.add_channel(builder.add("animations", {{"name", "Nod"}}), head, "rotation", builder.add_times({0, 1}),
                            builder.add_accessor(nod, "VEC4"));
        return builder;
    }
};

// Every corner becomes a vertex of its own, in the opposite order.
Geometry unwelded(const Geometry& from) {
    Geometry to;
    for (auto index = from.indices.rbegin(); index != from.indices.rend(); ++index) {
        to.indices.push_back(static_cast<std::uint16_t>(to.positions.size()));
        to.positions.push_back(from.positions[*index]);
        to.joints.push_back(from.joints[*index]);
        to.weights.push_back(from.weights[*index]);
    }
    return to;
}

Comparison gate(const Builder& source, const Builder& result) {
    const Scratch scratch;
    return compare_files({scratch.write("a.glb", source.glb()), scratch.write("b.glb", result.glb())}, {},
                         {.surface = {0.001}}, Workers());
}

double strays(const Puppet& result) {
    const Comparison comparison = gate(Puppet().build(), result.build());
    const double largest = comparison.report.error(Topic::surface).largest;
    CHECK(comparison.failures.empty() == (largest <= 0.001));
    return largest;
}

TEST_CASE("the gate passes a model that another tool has reordered, unwelded and moved into its bind matrices") {
    Puppet other;
    other.geometry = unwelded(other.geometry);
    other.mesh_offset = {3, -2, 1};
    CHECK(strays(other) < 1e-6);
}

TEST_CASE("the gate measures a vertex, a morph target and a weight that changed, and finds a missing triangle") {
    Puppet other;
    other.geometry.positions[40][2] += 0.002F;
    CHECK(strays(other) == doctest::Approx(0.002).scale(0).epsilon(1e-3));

    other = {};
    other.dent = 0.21F;
    CHECK(strays(other) == doctest::Approx(0.01).scale(0).epsilon(1e-3));

    other = {};
    for (Quat& weights : other.geometry.weights) {
        if (weights[1] == 1) weights = {0.02F, 0.98F, 0, 0};
    }
    CHECK(strays(other) == doctest::Approx(0.02 * 2 * std::sin(12.5 / degrees_per_radian)).scale(0).epsilon(1e-3));

    other = {};
    std::vector<std::uint16_t>& indices = other.geometry.indices;
    const auto middle = indices.begin() + std::ssize(indices) / 6 * 3;
    indices.erase(middle, middle + 3);
    CHECK(strays(other) > 0.01);
}

TEST_CASE("the gate fails a model that lost a clip, or whose mesh left the scene") {
    Builder result = Puppet().build();
    result.json().erase("animations");
    CHECK(any_contains(gate(Puppet().build(), result).failures, "clip \"Nod\""));
    result = Puppet().build();
    result.json()["scenes"][0]["nodes"] = {0};
    CHECK_FALSE(gate(Puppet().build(), result).failures.empty());
}

TEST_CASE("the gate passes only the source among the field cases, and --pose-error warns of the others") {
    const Scratch scratch;
    for (const std::string name : {"gate_source", "gate_no_mesh", "gate_wrong_bind", "gate_wrong_joints"}) {
        CAPTURE(name);
        const fs::path folder = cases_folder / "field";
        const std::string command =
            "compare '" + (folder / "gate_source.glb").string() + "' '" + (folder / (name + ".glb")).string() + "' ";
        const bool same = name == "gate_source";
        for (const char* limit : {"--tolerance 1mm", "--tolerance 0.05%"})
            CHECK(run(scratch, command + limit).status == (same ? 0 : 1));
        CHECK(contains(run(scratch, command + "--pose-error 1mm").errors, "meshes or skins differ") == !same);
    }
}

}  // namespace
}  // namespace cubewarp::test::gate
