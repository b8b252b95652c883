// After `pack`, a program sees the same clips and channels.
#include <algorithm>
#include <array>
#include <string>
#include <vector>

#include "tests/support/packing.hpp"
#include "tests/support/poses.hpp"

namespace cubewarp::test {
namespace {

std::vector<Float3> wandering(Random& random, std::size_t count, const Vec3& around) {
    std::vector<Float3> keys(count);
    for (Float3& key : keys) key = samples::narrow3(minus(around, random.offset(0.2)));
    return keys;
}

// A ball with two morph targets.
std::size_t add_morphing_node(Builder& builder) {
    const Geometry geometry = ball(4);
    Json primitive = builder.make_primitive(geometry);
    for (const Float3& shift : {Float3{1, 0, 0}, Float3{0, 0.5F, 0}})
        primitive["targets"].push_back({{"POSITION", builder.add_positions({geometry.positions.size(), shift})}});
    return builder.add_node({{"mesh", add_mesh(builder, primitive)}});
}

// Every property in every interpolation, on regular and uneven times, with the nodes out of order.
Builder every_kind_of_channel() {
    constexpr std::size_t keys = 6;
    Random random(130);
    Builder builder;
    const std::size_t clip = builder.add("animations", {{"name", "All"}, {"extras", {{"speed", 2}}}});
    const std::array times{builder.add_times(samples::even_times(keys, 1.0 / 30)),
                           builder.add_times({0.013F, 0.1F, 0.1000001F, 0.37F, 0.9F, 1.2345678F})};
    for (int i = 0; i < 3; ++i) add_morphing_node(builder);
    for (const std::size_t node : {2, 0, 1}) {
        const char* mode = std::array{"LINEAR", "STEP", "CUBICSPLINE"}[node];
        const std::size_t count = node == 2 ? 3 * keys : keys;
        std::vector<float> weights(2 * count);
        for (float& weight : weights) weight = static_cast<float>(random.between(0, 1));
        std::vector<Quat> turns = random.motion(keys, 15);
        if (node == 2) turns = with_tangents(turns, {0.1F, 0, -0.2F, 0});
        const auto add = [&](const char* path, std::size_t timeline, std::size_t output) {
            builder.add_channel(clip, node, path, times[timeline], output, mode);
        };
        add("scale", 0, builder.add_accessor(wandering(random, count, {1, 1, 1}), "VEC3"));
        add("weights", 1, builder.add_accessor(weights, "SCALAR"));
        add("rotation", node % 2, builder.add_accessor(turns, "VEC4"));
        add("translation", 1, builder.add_accessor(wandering(random, count, {0, 0, 0}), "VEC3"));
    }
    return builder;
}

// One joint turns. Each of the others has three channels that repeat its own transform.
Builder with_resting_nodes(std::size_t count) {
    Random random(131);
    Builder builder = one_track(random.motion(8, 10));
    for (std::size_t i = 0; i < count; ++i) {
        const Float3 place = samples::narrow3(random.offset(1));
        const Quat turn = narrow(random.rotation());
        const std::size_t node = builder.add_node({{"translation", place}, {"rotation", turn}}, 0);
        builder.add_channel(0, node, "translation", 0, builder.add_accessor(std::vector(8, place), "VEC3"));
        builder.add_channel(0, node, "rotation", 0, builder.add_accessor(std::vector(8, turn), "VEC4"));
        builder.add_channel(0, node, "scale", 0, builder.add_accessor(std::vector(8, Float3{1, 1, 1}), "VEC3"));
    }
    return builder;
}

// Everything but the indices of samplers and accessors.
void check_same_channels(const PackTrip& trip) {
    const auto described = [](const Document& document) {
        Json clip = document.json["animations"][0];
        for (std::size_t i = 0; i < clip["channels"].size(); ++i) {
            Json sampler = sampler_of(document, i);
            sampler["interpolation"] = sampler.value("interpolation", "LINEAR");
            for (const char* key : {"input", "output"}) sampler.erase(key);
            clip["channels"][i]["sampler"] = sampler;
        }
        clip.erase("samplers");
        return nlohmann::json::parse(clip.dump());  // This kind compares members in any order.
    };
    CHECK(described(trip.plain) == described(trip.source));
    CHECK(trip.plain.json["nodes"] == trip.source.json["nodes"]);
}

}  // namespace

TEST_CASE("packed channels come back in order, with their targets, interpolation and exact times") {
    PackOptions options = packing_within(0.002);
    options.keep_vertex_order = true;
    const PackTrip trip(every_kind_of_channel(), options);
    CHECK(trip.stored["animations"][0]["channels"].size() == 1);
    CHECK_FALSE(trip.plain.json.contains("extensionsUsed"));
    check_same_channels(trip);
    for (std::size_t channel = 0; channel < 12; ++channel) {
        CAPTURE(channel);
        CHECK(times_of(trip.plain, channel) == times_of(trip.source, channel));
        CHECK(keys_of(trip.plain, channel).size() == keys_of(trip.source, channel).size());
    }
    CHECK(furthest_point(trip.source, trip.plain, 60) <= 0.002);

    // The cubic rotation's tangents.
    const std::vector<Quat> before = keys_of<Quat>(trip.source, 2);
    const std::vector<Quat> after = keys_of<Quat>(trip.plain, 2);
    for (std::size_t i = 0; i < before.size(); ++i) CHECK((i % 3 == 1 || before[i] == after[i]));
}

TEST_CASE("a channel at rest costs at most about a bit, and still exists") {
    const PackTrip few(with_resting_nodes(2), packing_within(0.001));
    const PackTrip many(with_resting_nodes(34), packing_within(0.001));
    const std::size_t more_channels = std::size_t{3} * 32;
    CHECK(8 * many.payload_bytes() <= 8 * few.payload_bytes() + more_channels);
    CHECK(many.stored["accessors"].size() == few.stored["accessors"].size());

    check_same_channels(few);
    for (std::size_t channel = 1; channel < 7; ++channel) {
        CAPTURE(channel);
        const std::vector<float> keys = keys_of(few.plain, channel);
        CHECK(times_of(few.plain, channel) == std::vector<float>{0, 7});
        CHECK(std::ranges::equal(keys, std::span<const float>(keys_of(few.source, channel)).first(keys.size())));
    }
}

TEST_CASE("a clip in which nothing moves keeps its first and last time") {
    Builder builder = one_track(std::vector(3, narrow(turn({0, 1, 0}, 40))));
    builder.json()["animations"][0]["samplers"][0]["input"] = builder.add_times({0.25F, 1, 2.7F});
    const std::vector<float> times = times_of(PackTrip(builder, packing_within(0.001)).plain, 0);
    CHECK(times.front() == 0.25F);
    CHECK(times.back() == 2.7F);
}

TEST_CASE("pointer channels, and channels and samplers with extras or extensions, come back whole") {
    Random random(132);
    Builder builder = random_rig(random, 5, 1, 6, 20);
    builder.use_extension("KHR_animation_pointer");
    builder.use_extension("ACME_cues");
    builder.add("materials", samples::paint({1, 0, 0}, 1));
    const std::size_t roughness = builder.add_accessor(std::vector{0.1F, 0.23F, 0.3F, 0.9F, 0.5F, 0.123F}, "SCALAR");
    const Json pointer{{"KHR_animation_pointer", {{"pointer", "/materials/0/pbrMetallicRoughness/roughnessFactor"}}}};

    Json& clip = builder.json()["animations"][0];
    clip["channels"][1]["extras"] = {{"layer", "arms"}};
    clip["samplers"][2]["extras"] = {{"from", "take 3"}};
    clip["channels"][3]["extensions"] = {{"ACME_cues", {{"step", "left"}}}};
    clip["samplers"].push_back({{"input", 0}, {"output", roughness}});
    clip["channels"].insert(clip["channels"].begin(),
                            Json{{"sampler", 5}, {"target", {{"path", "pointer"}, {"extensions", pointer}}}});

    const PackTrip trip(builder, packing_within(0.001));
    check_same_channels(trip);
    CHECK(trip.stored["animations"][0]["channels"].size() == 4 + 1);  // With the stand-in.
    for (const std::size_t exact : {0, 4}) {
        CHECK(keys_of(trip.plain, exact) == keys_of(trip.source, exact));
        CHECK(times_of(trip.plain, exact) == times_of(trip.source, exact));
    }
    CHECK(trip.report.left_alone.size() == 2);
    CHECK(furthest_point(trip.source, trip.plain, 40) <= 0.001);
}

}  // namespace cubewarp::test
