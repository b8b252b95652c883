// The bound holds, and motion keeps its path.
#include "tests/support/files.hpp"

namespace cubewarp::test {
namespace {

std::size_t coded_views(const Document& document) {
    return static_cast<std::size_t>(std::ranges::count(document.views, cubewarp_extension, &View::compression));
}

}  // namespace

TEST_CASE("random tracks stay within the bound at keys, and 1.5 times it between them") {
    Random random(30);
    for (int trial = 0; trial < 36; ++trial) {
        std::vector<Quat> keys = random.motion(2 + random.below(600), std::pow(10, random.between(-1.5, 2)));
        for (Quat& key : keys) key = random.below(4) == 0 && trial % 3 != 2 ? negate(key) : key;
        if (trial % 4 == 0) keys[keys.size() / 2] = {0, 0, 0, 1};
        const char* interpolation = std::array{"LINEAR", "STEP", "CUBICSPLINE"}[trial % 3];
        if (trial % 3 == 2) keys = with_tangents(keys, {0.01F, -0.02F, 0.03F, 0});

        EncodeOptions options;
        options.rotation_error_degrees = std::pow(10, random.between(-1.8, 0.5));
        options.layout = trial % 2 == 0 ? Layout::packed : Layout::stream;
        INFO(trial, " ", interpolation);
        const RoundTrip trip(one_track(keys, interpolation), options);
        CHECK(is_coded(trip.coded, first_track));
        CHECK(largest_along(trip) <= 1.5 * options.rotation_error_degrees);
        if (trial % 3 == 2) continue;
        const double largest = largest_between(keys, values_at(trip.plain, first_track));
        CHECK(largest <= options.rotation_error_degrees);
        CHECK(trip.report.error(Topic::tracks).largest == doctest::Approx(largest));
    }
}

TEST_CASE("a cubic curve that nears zero gets a finer grid, and one that cannot be followed is left exact") {
    const Vec4 start = Random(31).rotation();
    const auto nearly_opposite = [&](double degrees) {
        return with_tangents({narrow(start), narrow(negate(scalar::multiply(start, turn({1, 2, 3}, degrees))))}, {});
    };
    const RoundTrip near(one_track(nearly_opposite(20), "CUBICSPLINE"));
    CHECK(is_coded(near.coded, first_track));
    CHECK(largest_along(near) <= 0.075);

    const RoundTrip through(one_track(nearly_opposite(0.002), "CUBICSPLINE"));
    CHECK(through.keeps(first_track));
    CHECK(through.left_alone("cubic curve would bend"));
}

TEST_CASE("cubic tangents stored as shorts come back as the same shorts") {
    Builder builder = one_track(std::vector<Quat>(6), "CUBICSPLINE");
    const std::vector<std::array<std::int16_t, 4>> keys{{1, 2, 3, 4},      {0, 0, 0, 32767},     {500, 0, -7, 9},
                                                        {0, -32767, 0, 0}, {23170, 0, 0, 23170}, {0, 0, 0, 0}};
    const std::size_t output = builder.add_accessor(keys, "VEC4", Component::int16);
    builder.json()["accessors"][output]["normalized"] = true;
    builder.json()["animations"][0]["samplers"][0]["output"] = output;
    const RoundTrip trip(builder);
    REQUIRE(is_coded(trip.coded, first_track));
    const auto before = values_at(trip.source, first_track);
    const auto after = values_at(trip.plain, first_track);
    for (const std::size_t i : {0, 1, 2, 3, 5}) CHECK(before[i] == after[i]);
}

TEST_CASE("a bound that cannot be met names one that can") {
    Builder builder = one_track(Random(32).rotations(500), "STEP");
    builder.add_node({{"mesh", add_mesh(builder, builder.make_primitive(ball()))}});
    EncodeOptions options;
    options.rotation_error_degrees = 0.001;
    const std::string message = refusal_of([&] { return RoundTrip(builder, options); });
    CHECK(contains(message, R"(--rotation-error 0.001 cannot be met (clip "Run", node "hand.l"))"));
    options.rotation_error_degrees = number_after(message, "best reachable value is ");
    CHECK(options.rotation_error_degrees < 0.004);
    CHECK(is_coded(RoundTrip(builder, options).coded, first_track));

    for (const Layout layout : {Layout::packed, Layout::stream}) {
        options.layout = layout;
        options.frame_error_degrees = 0.0005;
        options.frame_error_degrees =
            number_after(refusal_of([&] { return RoundTrip(builder, options); }), "best reachable value is ");
        CHECK(RoundTrip(builder, options).report.error(Topic::frames).largest <= *options.frame_error_degrees);
    }
}

TEST_CASE("frames meet each width's error, and a frame bound takes fewer bytes as it loosens") {
    Builder builder;
    builder.add_node({{"mesh", add_mesh(builder, builder.make_primitive(ball(64)))}});
    EncodeOptions options;
    for (const auto& [bits, degrees] : {std::pair(16U, 7.5), std::pair(24U, 1.08), std::pair(32U, 0.17)}) {
        options.frame_bits = bits;
        const Report report = RoundTrip(builder, options).report;
        CHECK(report.error(Topic::frames).largest <= degrees);
        CHECK(report.tally(Topic::frames).bytes_after <= 65 * 33 * bits / 8 + 24);
        CHECK(any_contains(report.notes, "--frame-bits 24") == (bits == 16));
    }
    options.layout = Layout::stream;
    std::size_t bytes = std::numeric_limits<std::size_t>::max();
    for (const double degrees : {0.1, 1.0, 5.0}) {
        options.frame_error_degrees = degrees;
        const Report report = RoundTrip(builder, options).report;
        CHECK(report.error(Topic::frames).largest <= degrees);
        CHECK(report.tally(Topic::frames).bytes_after < std::exchange(bytes, report.tally(Topic::frames).bytes_after));
    }
}

TEST_CASE("instance and splat rotations are coded, and those inside a payload pass through") {
    const std::vector<Quat> rotations = Random(33).rotations(300);
    Builder builder;
    Geometry points;
    points.positions.resize(300);
    Json splats = builder.make_primitive(points);
    splats["attributes"]["KHR_gaussian_splatting:ROTATION"] = builder.add_accessor(rotations, "VEC4");
    const Json instancing{{"attributes", {{"ROTATION", builder.add_accessor(rotations, "VEC4")}}}};
    builder.add_node({{"mesh", add_mesh(builder, splats)}, {"extensions", {{"EXT_mesh_gpu_instancing", instancing}}}});

    const std::vector<std::uint8_t> payload = Random(34).bytes(50);
    Json draco = builder.make_primitive(ball());
    draco["extensions"]["KHR_draco_mesh_compression"] = {{"bufferView", builder.add_view(payload)},
                                                         {"attributes", {{"NORMAL", 1}}}};
    add_mesh(builder, draco);
    splats["attributes"]["KHR_gaussian_splatting:ROTATION"] =
        builder.add("accessors", {{"componentType", 5126}, {"count", 300}, {"type", "VEC4"}});
    splats["extensions"]["KHR_gaussian_splatting"]["extensions"]["KHR_gaussian_splatting_compression_spz_2"]
          ["bufferView"] = builder.add_view(payload);
    add_mesh(builder, splats);

    for (const Layout layout : {Layout::packed, Layout::stream}) {
        EncodeOptions options;
        options.layout = layout;
        const RoundTrip trip(builder, options);
        for (const std::string& pointer :
             {first_attributes + "KHR_gaussian_splatting:ROTATION",
              std::string("/nodes/0/extensions/EXT_mesh_gpu_instancing/attributes/ROTATION")}) {
            CHECK(is_coded(trip.coded, pointer));
            CHECK(largest_between(values_at(trip.plain, pointer), rotations) <= 0.05);
        }
        CHECK(trip.left_alone("Draco"));
        CHECK(trip.left_alone("SPZ"));
        const std::size_t view =
            index_at(trip.plain, "/meshes/1/primitives/0/extensions/KHR_draco_mesh_compression/bufferView");
        CHECK(std::ranges::equal(trip.plain.views[view].data, payload));
    }
}

TEST_CASE("rotations that are no rotations are reported") {
    CHECK(RoundTrip(one_track({{0, 0, 0, 1}, {0, 0, 0, 0}})).left_alone("length zero"));
    const RoundTrip long_keys(one_track({{0, 0, 0, 2}, {1e20F, 0, 0, 0}}));
    CHECK(any_contains(long_keys.report.warnings, "2 rotations were not of unit length"));
    CHECK(largest_between(values_at(long_keys.plain, first_track), {{0, 0, 0, 1}, {1, 0, 0, 0}}) <= 0.05);

    Builder wrong_count = one_track(std::vector<Quat>(4, {0, 0, 0, 1}));
    wrong_count.json()["accessors"][1]["count"] = 3;
    CHECK(refusal_of([&] { return RoundTrip(wrong_count); }) ==
          R"(/accessors/1: must have 4 elements, not 3 (rotation keys in clip "Run"))");
}

TEST_CASE("a sampler that also drives a colour stays exact") {
    Builder builder = one_track(Random(35).motion(10, 5));
    const Json pointer{{"KHR_animation_pointer", {{"pointer", "/materials/0/pbrMetallicRoughness/baseColorFactor"}}}};
    builder.json()["animations"][0]["channels"].push_back(
        {{"sampler", 0}, {"target", {{"path", "pointer"}, {"extensions", pointer}}}});
    const RoundTrip trip(builder);
    CHECK(trip.keeps(first_track));
    CHECK(trip.left_alone("not a rotation"));
}

TEST_CASE("each clip has a view, and equal or constant tracks are stored once in a view that clips share") {
    Random random(36);
    const std::vector<Quat> common = random.motion(200, 3);
    const Quat rest = narrow(random.rotation());
    Builder builder;
    const std::size_t times = builder.add_times(samples::even_times(200, 0.1));
    for (int node = 0; node < 3; ++node) builder.add_node(Json::object());
    for (std::size_t clip = 0; clip < 4; ++clip) {
        builder.add("animations", Json::object());
        builder.add_channel(clip, 0, "rotation", times, builder.add_accessor(random.motion(200, 3), "VEC4"));
        builder.add_channel(clip, 1, "rotation", times, builder.add_accessor(common, "VEC4"));
        const std::size_t count = 10 + 50 * clip;
        const Quat nearly = narrow(scalar::multiply(widen(rest), turn({1, 0, 0}, 1e-5 * static_cast<double>(clip))));
        builder.add_channel(clip, 2, "rotation", builder.add_times(samples::even_times(count, 1)),
                            builder.add_accessor(std::vector(count, nearly), "VEC4"));
    }
    const RoundTrip trip(builder);
    CHECK(coded_views(trip.coded) == 5);
    const View& shared =
        trip.coded.views[Accessor(trip.coded, index_at(trip.coded, "/animations/3/samplers/2/output")).dense.view];
    CHECK(shared.data.size() == (200 + 160) * sizeof(Quat));
    CHECK(shared.payload.size() <= RoundTrip(one_track(common)).report.tally(Topic::tracks).bytes_after + 12);
}

TEST_CASE("encoding an encoded file changes nothing, and says so") {
    const RoundTrip once(samples::skinned_walk());
    EncodeOptions coarser;
    coarser.rotation_error_degrees = 1;
    const RoundTrip twice(once.coded, coarser);
    CHECK(twice.file == once.file);
    CHECK(twice.left_alone("already coded"));
}

TEST_CASE("the output is the same on any thread count") {
    EncodeOptions options;
    options.meshopt = true;
    for (const std::optional<double> pose_error : {std::optional<double>(), std::optional(0.001)}) {
        options.pose_error_distance = pose_error;
        options.threads = 1;
        const RoundTrip alone(samples::skinned_walk(), options);
        options.threads = 5;
        const RoundTrip together(samples::skinned_walk(), options);
        CHECK(alone.file == together.file);
        CHECK(alone.report.to_json() == together.report.to_json());
    }
}

}  // namespace cubewarp::test
