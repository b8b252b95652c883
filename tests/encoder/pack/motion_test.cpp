// After `pack`, a model moves as it did.
#include <algorithm>
#include <cmath>
#include <vector>

#include "tests/support/packing.hpp"
#include "tests/support/poses.hpp"

namespace cubewarp::test {

TEST_CASE("pack holds its tolerance along a chain, and a wider one gives a smaller payload") {
    Random random(133);
    const Builder rig = random_rig(random, 10, 1, 12, 25);
    const PackTrip fine(rig, packing_within(0.0002));
    const PackTrip coarse(rig, packing_within(0.01));
    CHECK(furthest_point(fine.source, fine.plain, 110) <= 0.0002);
    CHECK(furthest_point(coarse.source, coarse.plain, 110) <= 0.01);
    CHECK(coarse.payload_bytes() < fine.payload_bytes());
}

TEST_CASE("the walking sample keeps the default tolerance at every vertex") {
    const Document source = read_document(plain_walk);
    const std::vector<Float3> positions = values_at<Float3>(source, first_attributes + "POSITION");
    Vec3 extent{};
    for (std::size_t axis = 0; axis < 3; ++axis) {
        const auto [low, high] = std::ranges::minmax(positions, {}, [&](const Float3& point) { return point[axis]; });
        extent[axis] = high[axis] - low[axis];
    }
    PackOptions options;
    options.keep_vertex_order = true;
    const Scratch scratch;
    pack_file(plain_walk, scratch / "packed.glb", options);
    const double furthest = furthest_point(source, read_document(scratch / "packed.glb"), 9);
    CHECK(furthest > 0);
    CHECK(furthest <= 0.0005 * length(extent));
}

TEST_CASE("a track with nearly a half turn between two keys is still coded at a coarse tolerance") {
    std::vector<Quat> keys;
    keys.reserve(300);
    for (int key = 0; key < 300; ++key) keys.push_back(narrow(turn({0, 1, 0.2}, 0.1 * key + (key == 150 ? 179.6 : 0))));
    const PackTrip trip(one_track(keys), packing_within(1));
    CHECK(trip.report.error(Topic::sign_flips).count == 0);
    CHECK(trip.payload_bytes() < keys.size());
}

TEST_CASE("in a packed clip holds stay still, loops close, and no sign flips") {
    constexpr std::size_t count = 40;
    Random random(134);
    std::vector<Quat> turns = random.motion(count, 4);
    std::vector<Float3> places(count);
    for (std::size_t key = 0; key < count; ++key)
        places[key] = samples::narrow3({std::sin(0.2 * static_cast<double>(key)), 0.01 * random.normal(), 0});
    const auto hold_and_close = [](auto& keys) {
        std::fill(keys.begin() + 11, keys.begin() + 18, keys[10]);
        keys.back() = keys.front();
    };
    hold_and_close(turns);
    hold_and_close(places);
    Builder builder = one_track(turns);
    builder.add_channel(0, 0, "translation", 0, builder.add_accessor(places, "VEC3"));
    builder.add_node({{"translation", {0, 1, 0}}}, 0);

    for (const double tolerance : {0.0005, 0.03}) {
        CAPTURE(tolerance);
        const PackTrip trip(builder, packing_within(tolerance));
        const auto check_stills = [&](const auto& keys) {
            REQUIRE(keys.size() == count);
            CHECK(std::count(keys.begin() + 10, keys.begin() + 18, keys[10]) == 8);
            CHECK(keys.back() == keys.front());
        };
        const std::vector<Quat> after = keys_of<Quat>(trip.plain, 0);
        check_stills(after);
        check_stills(keys_of<Float3>(trip.plain, 1));
        for (std::size_t key = 1; key < count; ++key)
            CHECK((dot(after[key - 1], after[key]) >= 0 || dot(turns[key - 1], turns[key]) < 0));
    }
}

TEST_CASE("a packed track that holds only noise becomes a constant") {
    Random random(135);
    std::vector<Quat> turns(30);
    for (Quat& key : turns) key = narrow(turn({0, 0, 1}, 30 + random.between(-0.001, 0.001)));
    Builder builder = one_track(turns);
    builder.add_node({{"translation", {0, 1, 0}}}, 0);
    const PackTrip trip(builder, packing_within(0.001));
    const std::vector<Quat> keys = keys_of<Quat>(trip.plain, 0);
    REQUIRE(keys.size() == 2);
    CHECK(keys[0] == keys[1]);
    CHECK(furthest_point(trip.source, trip.plain, 29) <= 0.001);
}

}  // namespace cubewarp::test
