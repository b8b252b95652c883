// What pack does to each attribute of a mesh, and how the one tolerance covers them together with the clips.
#include "encoder/measure/limits.hpp"
#include "tests/support/meshes.hpp"
#include "tests/support/poses.hpp"

namespace cubewarp::test {
namespace {

// A tube along a chain of swinging joints, with up to four influences a vertex and two morph targets.
Builder skinned_tube(Random& random, std::size_t joint_count) {
    Builder builder = random_rig(random, joint_count, 1, 12, 70);
    Geometry tube;
    samples::add_capsule(tube, {0, 0, 0}, 0.2, 0.08, 10);
    std::vector<Float3> bulge;
    for (const Float3& position : tube.positions) {
        const std::size_t first = random.below(joint_count - 3);
        Quat weights{1, 0, 0, 0};
        for (std::size_t k = random.below(4); k > 0; --k) weights[k] = static_cast<float>(random.between(0.01, 1));
        const float sum = weights[0] + weights[1] + weights[2] + weights[3];
        for (float& weight : weights) weight /= sum;
        tube.weights.push_back(weights);
        const auto joint = [&](std::size_t k) { return static_cast<std::uint8_t>(first + k); };
        tube.joints.push_back({joint(0), joint(1), joint(2), joint(3)});
        bulge.push_back(position[1] > 0 ? samples::narrow3(random.offset(0.03)) : Float3{});
    }
    Json primitive = builder.make_primitive(tube);
    primitive["targets"] = {{{"POSITION", builder.add_positions(bulge)}},
                            {{"POSITION", builder.add_positions(tube.normals)}}};
    std::vector<std::size_t> joints(joint_count);
    std::iota(joints.begin(), joints.end(), 1);
    const std::size_t node =
        show(builder, primitive, {{"skin", builder.add("skins", {{"joints", joints}})}, {"weights", {0, 0}}});
    builder.add_channel(0, node, "weights", builder.add_times({0, 5, 11}),
                        builder.add_accessor(std::vector<float>{0, 0, 2, 0.05F, 0.5F, 0.1F}, "SCALAR"));
    return builder;
}

}  // namespace

TEST_CASE("positions, morph targets, weights and clips together stay within the one tolerance" *
          doctest::test_suite("long")) {
    for (std::uint64_t seed = 0; seed < 4; ++seed) {
        Random random(500 + seed);
        PackOptions options = packing_within(seed % 2 == 0 ? 0.002 : 0.0002);
        options.position_error_percent = 1;
        options.keep_vertex_order = true;
        const PackTrip trip(skinned_tube(random, 5 + 2 * seed), options);
        const double furthest = furthest_point(trip.source, trip.plain, 300, Weights::normalised);
        CHECK(furthest <= *options.tolerance_distance);
        CHECK(furthest > *options.tolerance_distance / 4);
        CHECK(furthest <= 1.01 * trip.report.error(Topic::pose).largest);
        CHECK(trip.report.error(Topic::meshes).largest > 0);

        const Accessor weights(trip.plain, primitive_of(trip.plain)["attributes"]["WEIGHTS_0"]);
        if (seed % 2 == 0) CHECK(weights.normalized);
        for (const Quat& own : weights.read<Quat>())
            CHECK(own[0] + own[1] + own[2] + own[3] == doctest::Approx(1).epsilon(1e-6));
    }
}

TEST_CASE("each attribute keeps its own bound, and the others stay exact") {
    Random random(510);
    Builder builder;
    const Geometry sheet = wavy_sheet(0);
    Json primitive = numbered_primitive(builder, sheet);
    std::vector<Float3> colours;
    std::vector<Float3> bright;
    std::vector<std::array<std::int16_t, 2>> custom;
    for (std::size_t i = 0; i < sheet.positions.size(); ++i) {
        colours.push_back(samples::narrow3({random.between(0, 1), random.between(0, 1), 1}));
        bright.push_back(samples::narrow3(random.offset(40)));
        custom.push_back({static_cast<std::int16_t>(random.below(1 << 16)), -7});
    }
    primitive["attributes"]["COLOR_0"] = builder.add_accessor(colours, "VEC3");
    primitive["attributes"]["COLOR_1"] = builder.add_accessor(bright, "VEC3");
    primitive["attributes"]["_CUSTOM"] = builder.add_accessor(custom, "VEC2", Component::int16);
    show(builder, primitive, {{"scale", {10, 10, 10}}});

    PackOptions options = packing_within(0.01);
    options.position_error_distance = 0.004;
    options.normal_error_degrees = 0.5;
    options.uv_error = 0.001;
    const PackTrip trip(builder, options);
    CHECK(trip.report.left_alone.empty());
    const double moved = furthest_between(in_source_order<Float3>(trip.plain, "POSITION"), sheet.positions);
    CHECK(10 * moved <= 0.004);
    CHECK(10 * moved > 0.003);
    CHECK(trip.report.error(Topic::positions).largest == doctest::Approx(10 * moved));

    const auto normals = in_source_order<Float3>(trip.plain, "NORMAL");
    const auto tangents = in_source_order<Quat>(trip.plain, "TANGENT");
    const auto uvs = in_source_order<samples::Float2>(trip.plain, "TEXCOORD_0");
    const std::array found_colours{in_source_order<Float3>(trip.plain, "COLOR_0"),
                                   in_source_order<Float3>(trip.plain, "COLOR_1")};
    const auto found_custom = in_source_order<samples::Float2>(trip.plain, "_CUSTOM");
    for (std::size_t i = 0; i < sheet.positions.size(); ++i) {
        const auto direction = [](const Quat& tangent) { return Vec3{tangent[0], tangent[1], tangent[2]}; };
        CHECK(vector_degrees(to_vec3(normals[i]), to_vec3(sheet.normals[i])) <= 0.5);
        CHECK(vector_degrees(direction(tangents[i]), direction(sheet.tangents[i])) <= 0.5);
        CHECK(tangents[i][3] == sheet.tangents[i][3]);
        for (std::size_t k = 0; k < 2; ++k) {
            CHECK(std::abs(uvs[i][k] - sheet.uvs[i][k]) <= 0.001);
            if (sheet.uvs[i][k] == 0 || sheet.uvs[i][k] == 1) CHECK(uvs[i][k] == sheet.uvs[i][k]);
            CHECK(std::abs(found_colours[0][i][k] - colours[i][k]) <= 1.0 / 255);
            CHECK(std::abs(found_colours[1][i][k] - bright[i][k]) <= 1.0 / 255);
            CHECK(found_custom[i][k] == static_cast<float>(custom[i][k]));
        }
    }
    CHECK(trip.plain.json["nodes"] == trip.source.json["nodes"]);

    // The bounds are true ones, of floats.
    const Json& stated = trip.plain.json["accessors"][uint_member(primitive_of(trip.plain)["attributes"], "POSITION")];
    const auto positions = attribute_of<Float3>(trip.plain, "POSITION");
    CHECK(stated["componentType"] == Component::float32);
    CHECK(stated["max"][2].get<float>() ==
          (*std::ranges::max_element(positions, {}, [](const Float3& p) { return p[2]; }))[2]);
}

TEST_CASE("a small mesh keeps its own precision in a large scene, and one far from the origin too") {
    Builder builder;
    Geometry pebble = wavy_sheet(0);
    Geometry ground = pebble;
    Geometry far = pebble;
    for (std::size_t i = 0; i < pebble.positions.size(); ++i) {
        for (std::size_t k = 0; k < 3; ++k) {
            pebble.positions[i][k] *= 0.01F;
            ground.positions[i][k] *= 1000;
            far.positions[i][k] += 300'000;
        }
    }
    const std::array geometries{pebble, ground, far};
    for (const Geometry& geometry : geometries) show(builder, numbered_primitive(builder, geometry));
    const PackTrip trip(builder);
    const std::array diagonals{0.015, 1500.0, 1.5};
    for (std::size_t mesh = 0; mesh < 3; ++mesh)
        CHECK(furthest_between(in_source_order<Float3>(trip.plain, "POSITION", mesh), geometries[mesh].positions) <=
              0.00005 * diagonals[mesh]);
    CHECK(trip.report.tally(Topic::meshes).bits_per_item() < 120);
}

TEST_CASE("a mesh that is a heap of small pieces is held to half of the percentage") {
    Random random(515);
    Geometry heap;
    for (int i = 0; i < 30; ++i) samples::add_capsule(heap, random.offset(10), 0, 0.1, 6);
    Builder builder;
    show(builder, builder.make_primitive(heap));
    const double percent = PackTrip(builder).report.error(Topic::position_shares).largest;
    CHECK(percent <= 0.0025);
    CHECK(percent > 0.002);
}

TEST_CASE("the ground is held as close as the small things on it") {
    Geometry ground;
    samples::add_box(ground, {0.3, -1.037, 0.2}, {500, 1, 500});
    Builder builder;
    show(builder, numbered_primitive(builder, ground));
    show(builder, builder.make_primitive(wavy_sheet(0, 200)));
    CHECK(furthest_between(in_source_order<Float3>(PackTrip(builder).plain, "POSITION"), ground.positions) <=
          0.00005 * 1.5);
}

TEST_CASE("UVs that a texture transform scales up are as much finer") {
    Builder builder;
    const Geometry sheet = wavy_sheet(0);
    Json primitive = numbered_primitive(builder, sheet);
    const Json texture{{"index", 0}, {"extensions", {{"KHR_texture_transform", {{"scale", {16, 1}}}}}}};
    builder.add("textures", Json::object());
    primitive["material"] = builder.add("materials", {{"emissiveTexture", texture}});
    show(builder, primitive);
    const auto uvs = in_source_order<samples::Float2>(PackTrip(builder).plain, "TEXCOORD_0");
    for (std::size_t i = 0; i < uvs.size(); ++i) CHECK(16 * std::abs(uvs[i][0] - sheet.uvs[i][0]) <= 1.0 / 8192);
}

TEST_CASE("a morph target's normals keep the bound, and the vertices that it leaves alone stay still") {
    Random random(520);
    Builder builder;
    const Geometry sheet = wavy_sheet(0);
    std::vector<Float3> offsets(sheet.positions.size());
    for (std::size_t i = 0; i < offsets.size(); i += 3) offsets[i] = samples::narrow3(random.offset(0.1));
    Json primitive = numbered_primitive(builder, sheet);
    primitive["targets"] = {
        {{"POSITION", builder.add_positions(offsets)}, {"NORMAL", builder.add_accessor(offsets, "VEC3")}}};
    show(builder, primitive);

    const PackTrip trip(builder, packing_within(0.0001));
    const Json& target = primitive_of(trip.plain)["targets"][0];
    const auto positions = in_source_order<Float3>(trip.plain, "POSITION");
    const auto normals = in_source_order<Float3>(trip.plain, "NORMAL");
    const auto moves = in_source_order<Float3>(trip.plain, uint_member(target, "POSITION"));
    const auto turns = in_source_order<Float3>(trip.plain, uint_member(target, "NORMAL"));
    const auto sum = [](const Float3& a, const Float3& b) {
        return Vec3{double{a[0]} + b[0], double{a[1]} + b[1], double{a[2]} + b[2]};
    };
    for (std::size_t i = 0; i < offsets.size(); ++i) {
        CHECK(length(minus(sum(positions[i], moves[i]), sum(sheet.positions[i], offsets[i]))) <= 0.0001);
        CHECK(vector_degrees(sum(normals[i], turns[i]), sum(sheet.normals[i], offsets[i])) <= 1.2);
        if (offsets[i] == Float3{}) CHECK((moves[i] == Float3{} && turns[i] == Float3{}));
    }
}

TEST_CASE("a second set of weights stays the second, and both add up to one") {
    Random random(530);
    Builder builder = random_rig(random, 8, 2, 6, 40);
    Geometry sheet = wavy_sheet(0);
    const std::size_t count = sheet.positions.size();
    sheet.joints.assign(count, {0, 1, 2, 3});
    std::vector<Quat> more;
    for (std::size_t i = 0; i < count; ++i) {
        const auto share = static_cast<float>(random.between(0.01, 0.2));
        sheet.weights.push_back({0.1F, 0.1F, 0.1F, share});
        more.push_back({0.6F - share, 0.1F, 0, 0});
    }
    Json primitive = numbered_primitive(builder, sheet);
    primitive["attributes"]["JOINTS_1"] =
        builder.add_accessor(std::vector(count, std::array<std::uint8_t, 4>{4, 5, 0, 0}), "VEC4", Component::uint8);
    primitive["attributes"]["WEIGHTS_1"] = builder.add_accessor(more, "VEC4");
    show(builder, primitive, {{"skin", builder.add("skins", {{"joints", {1, 2, 3, 4, 5, 6}}})}});

    const PackTrip trip(builder);
    const std::array weights{in_source_order<Quat>(trip.plain, "WEIGHTS_0"),
                             in_source_order<Quat>(trip.plain, "WEIGHTS_1")};
    const auto second_joints = in_source_order<Quat>(trip.plain, "JOINTS_1");
    for (std::size_t i = 0; i < count; ++i) {
        CHECK(second_joints[i] == Quat{4, 5, 0, 0});
        CHECK(std::abs(weights[1][i][0] - more[i][0]) < 1.0 / 255);
        const auto sum = [](const Quat& q) { return q[0] + q[1] + q[2] + q[3]; };
        CHECK(sum(weights[0][i]) + sum(weights[1][i]) == doctest::Approx(1).epsilon(1e-6));
    }
}

TEST_CASE("the skins of a model get the same types, so that an engine can merge its meshes") {
    Random random(535);
    Builder builder = skinned_tube(random, 6);
    Geometry rigid = wavy_sheet(3);
    rigid.joints.assign(rigid.positions.size(), {});
    rigid.weights.assign(rigid.positions.size(), {1, 0, 0, 0});
    show(builder, builder.make_primitive(rigid), {{"skin", 0}});
    const PackTrip trip(builder, packing_within(0.002));
    for (std::size_t mesh = 0; mesh < 2; ++mesh)
        CHECK(Accessor(trip.plain, primitive_of(trip.plain, mesh)["attributes"]["WEIGHTS_0"]).component ==
              Component::uint16);
}

TEST_CASE("a bound that no code is fine enough for leaves the values exact") {
    Builder builder;
    const Geometry sheet = wavy_sheet(0.1);
    show(builder, numbered_primitive(builder, sheet));
    PackOptions options = packing_within(1e-14);
    options.normal_error_degrees = 1e-5;
    options.uv_error = 1e-14;
    const PackTrip trip(builder, options);
    CHECK(in_source_order<Float3>(trip.plain, "POSITION") == sheet.positions);
    CHECK(in_source_order<Float3>(trip.plain, "NORMAL") == sheet.normals);
    CHECK(in_source_order<Quat>(trip.plain, "TANGENT") == sheet.tangents);
    CHECK(in_source_order<samples::Float2>(trip.plain, "TEXCOORD_0") == sheet.uvs);
}

TEST_CASE("frames that are no frames are repaired, and counted in a warning") {
    Builder builder;
    Geometry sheet = wavy_sheet(0);
    sheet.normals[5] = {};
    sheet.tangents[20] = sheet.tangents[21] = {0, 0, 0, -1};
    show(builder, numbered_primitive(builder, sheet));
    const PackTrip trip(builder);
    CHECK(any_contains(trip.report.warnings, "1 normals were zero"));
    CHECK(any_contains(trip.report.warnings, "2 tangents were zero"));
    CHECK(length(to_vec3(in_source_order<Float3>(trip.plain, "NORMAL")[5])) == doctest::Approx(1));
    CHECK(in_source_order<Quat>(trip.plain, "TANGENT")[20][3] == -1);
}

TEST_CASE("the check of a mesh fails a result that is wrong, whatever the map says") {
    const Geometry sheet = wavy_sheet(0);
    const auto document_of = [](const Geometry& geometry) {
        Builder builder;
        show(builder, builder.make_primitive(geometry));
        show(builder, builder.make_primitive(wavy_sheet(1)));
        return open(builder);
    };
    auto map = std::make_shared<VertexMap>();
    for (std::uint32_t i = 0; i < sheet.positions.size(); ++i) map->push_back({i, i});
    Limits limits;
    limits.mesh = limits.uv = {0.001};
    limits.frame = {1};
    const Scene source(document_of(sheet));
    const auto failure_after = [&](const std::function<void(Geometry&)>& damage) {
        Geometry damaged = sheet;
        damage(damaged);
        const Measurements found =
            measure(source, Scene(document_of(damaged)), all_topics(), Workers(1), limits, {{{0, 0}, map}});
        const std::vector<std::string> failures = judge(source, found, limits).failures;
        return failures.empty() ? "passed" : failures.front();
    };
    const auto border = static_cast<std::size_t>(
        std::ranges::find(sheet.positions, 1.0F, [](const Float3& p) { return p[0]; }) - sheet.positions.begin());
    CHECK(failure_after([](Geometry& g) { std::rotate(g.indices.begin(), g.indices.begin() + 3, g.indices.end()); }) ==
          "passed");
    CHECK(contains(failure_after([](Geometry& g) { g.positions[3][2] += 0.01F; }), "vertices stray"));
    CHECK(contains(failure_after([](Geometry& g) { g.normals[3] = {1, 0, 0}; }), "normals stray"));
    CHECK(contains(failure_after([](Geometry& g) { g.uvs[3][0] += 0.01F; }), "UVs stray"));
    CHECK(contains(failure_after([](Geometry& g) { g.tangents[3][3] *= -1; }), "handedness"));
    CHECK(contains(failure_after([](Geometry& g) { std::swap(g.indices[0], g.indices[1]); }), "faces"));
    CHECK(contains(failure_after([&](Geometry& g) { g.positions[border][2] += 1e-5F; }), "parted"));
    CHECK(contains(failure_after([&](Geometry& g) { g.normals[border][1] += 1e-4F; }), "parted"));
    CHECK(contains(failure_after([](Geometry& g) { g.uvs.clear(); }), "nothing can be matched"));
}

}  // namespace cubewarp::test
