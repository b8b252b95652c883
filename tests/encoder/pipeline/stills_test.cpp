// Still things stay still in whole files, and the report tells what was added between keys and between vertices.
#include "encoder/pipeline/compare.hpp"
#include "tests/support/files.hpp"

namespace cubewarp::test {
namespace {

Document still_case(const std::string& name) {
    return read_document(cases_folder / "field" / (name + ".glb"));
}

// The steps between equal keys, from the last to the first too, and how many of them move after the trip.
std::pair<std::size_t, std::size_t> still_and_moved(const RoundTrip& trip) {
    std::pair<std::size_t, std::size_t> counts;
    const Scene before(trip.source);
    const Scene after(trip.plain);
    for (std::size_t clip = 0; clip < before.clips.size(); ++clip) {
        for (std::size_t i = 0; i < before.clips[clip].samplers.size(); ++i) {
            const Accessor& a = before.accessors[before.clips[clip].samplers[i].output];
            const Accessor& b = after.accessors[after.clips[clip].samplers[i].output];
            for (std::size_t key = 0; key < a.count; ++key) {
                const auto holds = [key, next = (key + 1) % a.count](const Accessor& keys) {
                    if (keys.width == 3) return keys.element<3>(key) == keys.element<3>(next);
                    return keys.element<4>(key) == keys.element<4>(next) ||
                           keys.element<4>(key) == negate(keys.element<4>(next));
                };
                counts.first += holds(a) ? 1 : 0;
                counts.second += holds(a) && !holds(b) ? 1 : 0;
            }
        }
    }
    return counts;
}

Comparison compare_builders(const Builder& source, const Builder& result, const Limits& limits) {
    const Scratch scratch;
    return compare_files({scratch.write("a.glb", source.glb()), scratch.write("b.glb", result.glb())}, {}, limits,
                         Workers(1));
}

Builder turning_through(const std::vector<double>& degrees) {
    std::vector<Quat> keys(degrees.size());
    std::ranges::transform(degrees, keys.begin(), [](double each) { return narrow(turn({1, 2, 3}, each)); });
    return one_track(keys);
}

// Under a parent that doubles every distance.
Builder sliding_through(const std::vector<Float3>& keys) {
    Builder builder;
    const std::size_t times = builder.add_times(samples::even_times(keys.size(), 1));
    const std::size_t node = builder.add_node(Json::object(), builder.add_node({{"scale", {2, 2, 2}}}));
    builder.add_channel(builder.add("animations", Json::object()), node, "translation", times,
                        builder.add_positions(keys));
    return builder;
}

// Holds the report to a plain search of all vertices and pairs. Returns the widest split.
double check_frame_figures(const RoundTrip& trip) {
    const auto before = values_at<Float3>(trip.source, first_attributes + "NORMAL");
    const auto after = values_at<Float3>(trip.plain, first_attributes + "NORMAL");
    double moved = 0;
    double split = 0;
    for (std::size_t i = 0; i < before.size(); ++i) {
        moved = std::max(moved, vector_degrees(to_vec3(before[i]), to_vec3(after[i])));
        for (std::size_t k = 0; k < i; ++k) {
            if (before[i] == before[k]) split = std::max(split, vector_degrees(to_vec3(after[i]), to_vec3(after[k])));
        }
    }
    const Json json = trip.report.to_json();
    const auto largest = [&](const char* key) { return json.at(key).at("largest_degrees").get<double>(); };
    CHECK(largest("split_normals") == doctest::Approx(split));
    CHECK(largest("frame_normals") == doctest::Approx(moved));
    CHECK(largest("frame_tangents") != largest("frame_normals"));
    CHECK(largest("frames") == std::max(largest("frame_normals"), largest("frame_tangents")));
    return split;
}

}  // namespace

TEST_CASE("held poses do not tremble and loops do not open, with any options") {
    std::array<EncodeOptions, 4> all_options;
    all_options[1].pose_error_distance = all_options[1].translation_error_distance = 0.001;
    all_options[2].layout = Layout::packed;
    all_options[3].rotation_bits = 20;
    all_options[3].layout = Layout::stream;
    for (const std::string name : {"held_pose_trembles", "held_position_trembles", "loop_opens"}) {
        for (const EncodeOptions& options : all_options) {
            INFO(name);
            const RoundTrip trip(still_case(name), options);
            const auto [still, moved] = still_and_moved(trip);
            CHECK(still > 0);
            CHECK(moved == 0);
            CHECK(trip.report.to_json().at("moved_stills") == 0);
            CHECK(trip.report.to_json().contains("vector_jumps") == (trip.report.tally(Topic::vectors).items > 0));
        }
    }
}

TEST_CASE("the added jump is the change in a rotation's error, and a still step that moves fails only the encoder") {
    const Builder source = turning_through({10, 20, 20, 30, 10});
    const Builder result = turning_through({10.1, 20.2, 19.7, 30, 10});
    const Comparison comparison = compare_builders(source, result, {.rotation = {1}, .pose = {1}, .translation = {1}});
    CHECK(comparison.failures.empty());
    const Json json = comparison.report.to_json();
    CHECK(json.at("rotation_jumps").at("largest_degrees").get<double>() == doctest::Approx(0.5).epsilon(1e-4));
    CHECK(json.at("rotation_jumps").at("worst").at("seconds") == 2);
    CHECK(json.at("moved_stills") == 2);
    CHECK(any_contains(compare_builders(source, result, {.stillness = {0}}).failures,
                       "2 still steps or closed loops move"));

    const Report shifted = compare_builders(source, turning_through({11, 21, 21, 31, 11}), {}).report;
    CHECK(shifted.error(Topic::rotation_jumps).largest < 1e-4);
    CHECK(shifted.error(Topic::moved_stills).count == 0);
}

TEST_CASE("the added jump of a translation is a distance in the scene") {
    const Json json = compare_builders(sliding_through({{0, 0, 0}, {1, 0, 0}, {1, 0, 0}, {2, 0, 0}}),
                                       sliding_through({{0, 0, 0}, {1, 0.125F, 0}, {1, -0.125F, 0}, {2, 0, 0}}), {})
                          .report.to_json();
    CHECK(json.at("vector_jumps").at("largest_distance").get<double>() == doctest::Approx(0.5));
    CHECK(json.at("vector_jumps").at("worst").at("seconds") == 2);
    CHECK(json.at("moved_stills") == 1);
}

TEST_CASE("the report gives normals and tangents apart, and how far equal normals were split") {
    CHECK(check_frame_figures(RoundTrip(still_case("one_figure_for_frames"))) == 0);

    // A flat face, whose tangents point every way.
    constexpr std::size_t count = 60;
    std::vector<Quat> tangents(count);
    for (std::size_t i = 0; i < count; ++i) {
        const double angle = 0.1 * static_cast<double>(i);
        tangents[i] = narrow({std::cos(angle), 0.8 * std::sin(angle), -0.6 * std::sin(angle), 1});
    }
    Builder face;
    add_mesh(face, {{"attributes",
                     {{"POSITION", face.add_positions(std::vector<Float3>(count))},
                      {"NORMAL", face.add_accessor(std::vector(count, Float3{0, 0.6F, 0.8F}), "VEC3")},
                      {"TANGENT", face.add_accessor(tangents, "VEC4")}}}});
    CHECK(check_frame_figures(RoundTrip(face)) > 1);
}

}  // namespace cubewarp::test
