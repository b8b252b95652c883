// Mode VECTORS, from one track up to --translation-error.
#include <random>

#include "encoder/codec/vectors/fit_vectors.hpp"
#include "tests/support/files.hpp"

namespace cubewarp::test {
namespace {

std::vector<Float3> spiral(std::size_t count, double radius, double height = 0) {
    std::vector<Float3> keys;
    for (std::size_t i = 0; i < count; ++i) {
        const double angle = 0.07 * static_cast<double>(i);
        keys.push_back(
            samples::narrow3({radius * std::cos(angle), height + radius * angle / 9, radius * std::sin(angle)}));
    }
    return keys;
}

double furthest_key(const std::vector<Float3>& a, const std::vector<Float3>& b) {
    REQUIRE(a.size() == b.size());
    ErrorStats spread;
    for (std::size_t i = 0; i < a.size(); ++i) {
        spread.add(length({double{a[i][0]} - b[i][0], double{a[i][1]} - b[i][1], double{a[i][2]} - b[i][2]}));
    }
    return spread.largest;
}

// A chain of nodes under a root that magnifies a hundredfold. Each is moved and turned.
Builder sliding_chain(std::size_t nodes, std::string_view interpolation = "LINEAR") {
    Builder builder;
    const std::size_t clip = builder.add("animations", {{"name", "Slide"}});
    const std::size_t times = builder.add_times(samples::even_times(interpolation == "CUBICSPLINE" ? 20 : 60, 0.1));
    std::size_t node = builder.add_node({{"scale", {100, 100, 100}}});
    for (std::size_t i = 0; i < nodes; ++i) {
        node = builder.add_node(Json::object(), node);
        builder.add_channel(clip, node, "translation", times, builder.add_positions(spiral(60, 0.01)), interpolation);
        if (interpolation != "LINEAR") continue;
        std::vector<Quat> turns(60);
        for (std::size_t key = 0; key < 60; ++key)
            turns[key] = narrow(samples::turn_about({1, 2, 3}, static_cast<double>(key)));
        builder.add_channel(clip, node, "rotation", times, builder.add_accessor(turns, "VEC4"));
    }
    return builder;
}

EncodeOptions translations_within(double distance) {
    EncodeOptions options;
    options.translation_error_distance = distance;
    return options;
}

}  // namespace

TEST_CASE("a fitted track of vectors decodes to the keys that the fitter gave, within the bound") {
    std::mt19937 engine(7);
    std::vector<Float3> noise(300);
    for (Float3& key : noise) key = {static_cast<float>(engine() % 1000), static_cast<float>(engine() % 7), -1e-3F};
    const std::vector<std::vector<Float3>> tracks{
        spiral(1, 1),       spiral(2, 1),    spiral(257, 1),   spiral(700, 50),
        spiral(40, 1, 1e6), spiral(9, 1e30), spiral(9, 1e-30), noise};
    for (const double bound : {0.0, 1e-7, 1e-3, 0.5, 1e35}) {
        for (const std::vector<Float3>& keys : tracks) {
            const vectors::FittedTrack track = vectors::fit_track(keys, bound);
            CHECK(furthest_key(keys, track.keys) <= bound);
            const std::vector<std::uint8_t> payload = vectors::write_tracks(std::array{&track});
            std::vector<Float3> decoded(keys.size());
            REQUIRE(decode_payload(payload, {reinterpret_cast<std::uint8_t*>(decoded.data()), 12 * keys.size()}) ==
                    Status::ok);
            CHECK(decoded == track.keys);
            CHECK(payload.size() <= track.bits / 8 + 16);
        }
    }
    CHECK(vectors::fit_track(spiral(700, 1), 1e-3).bits < std::size_t{5} * 700);

    const std::vector<Float3> ones(500, {1, 0.99999994F, 1.0000001F});
    const vectors::FittedTrack still = vectors::fit_track(ones, 1e-5);
    CHECK(still.keys == std::vector<Float3>(500, {1, 1, 1}));
    CHECK(still.bits < 32);
}

TEST_CASE("translations stay exact without a bound, and with one it is in scene units") {
    CHECK(RoundTrip(sliding_chain(1)).keeps(first_track));

    const RoundTrip trip(sliding_chain(1), translations_within(0.002));
    const std::vector<Float3> keys = values_at<Float3>(trip.plain, first_track);
    const double error = 100 * furthest_key(values_at<Float3>(trip.source, first_track), keys);
    CHECK(is_coded(trip.coded, first_track));
    CHECK((error > 0.001 && error <= 0.002));
    CHECK(trip.report.to_json()["vectors"]["largest_distance"] == doctest::Approx(error).scale(0));
    CHECK(trip.report.tally(Topic::vectors).bytes_after < 60);
    CHECK(trip.plain.json["accessors"][index_at(trip.plain, first_track)]["max"][1] == keys.back()[1]);

    const RoundTrip again(trip.coded, translations_within(0.5));
    CHECK(again.keeps(first_track));
    CHECK(again.report.tally(Topic::vectors).items == 0);
}

TEST_CASE("a cubic translation keeps its tangents") {
    const RoundTrip trip(sliding_chain(1, "CUBICSPLINE"), translations_within(0.002));
    const std::vector<Float3> before = values_at<Float3>(trip.source, first_track);
    const std::vector<Float3> after = values_at<Float3>(trip.plain, first_track);
    CHECK(is_coded(trip.coded, first_track));
    CHECK(furthest_key(before, after) <= 0.002 / 100);
    for (std::size_t i = 0; i < before.size(); ++i) CHECK((i % 3 == 1 || before[i] == after[i]));
}

TEST_CASE("a pose bound covers translations too") {
    EncodeOptions options = translations_within(0.01);
    CHECK(RoundTrip(sliding_chain(6), options).report.to_json()["pose"]["largest_distance"] > 0.01);
    options.pose_error_distance = 0.005;
    const RoundTrip trip(sliding_chain(6), options);
    CHECK(trip.report.tally(Topic::vectors).items == 6 * 60);
    CHECK(trip.report.to_json()["pose"]["largest_distance"] <= 0.005);
}

TEST_CASE("a scale's bound follows from what it carries, and a scale of zero stays zero") {
    for (const bool hides : {false, true}) {
        Builder builder;
        std::vector<Float3> scales = spiral(50, 0.2, 1);
        for (Float3& scale : scales) scale = {scale[0] + 1, scale[1], scale[2] + 1};
        if (hides) scales[20] = {0, 0, 0};
        const std::size_t node = builder.add_node(Json::object());
        builder.add_node({{"translation", {500, 0, 0}}}, node);
        const std::size_t times = builder.add_times(samples::even_times(50, 0.1));
        builder.add_channel(builder.add("animations", Json::object()), node, "scale", times,
                            builder.add_accessor(scales, "VEC3"));
        const RoundTrip trip(builder, translations_within(0.01));
        const double error = furthest_key(scales, values_at<Float3>(trip.plain, first_track));
        CHECK(500 * error <= 0.01);
        CHECK((error == 0) == hides);
    }
}

TEST_CASE("translations that something else reads, or that are not finite, stay exact") {
    Builder builder = sliding_chain(1);
    const std::size_t shared = builder.json()["animations"][0]["samplers"][0]["output"];
    add_mesh(builder, {{"attributes", {{"POSITION", shared}}}, {"mode", 0}});
    const std::size_t broken = builder.add_accessor(std::vector<Float3>(60, {0, HUGE_VALF, 0}), "VEC3");
    builder.add_channel(0, builder.add_node(Json::object()), "translation", 0, broken);

    const RoundTrip trip(builder, translations_within(0.002));
    CHECK(is_coded(trip.coded, first_track));
    CHECK(trip.keeps_accessor(shared));
    CHECK(trip.keeps_accessor(broken));
    CHECK(trip.left_alone("not finite"));
    CHECK(any_contains(trip.report.notes, "stays beside its coded copy"));
}

}  // namespace cubewarp::test
