// Equal neighbours and equal ends decode alike, from every fitter.
#include "encoder/codec/stills.hpp"

#include <algorithm>

#include "encoder/codec/fit_packed.hpp"
#include "encoder/codec/half_turns.hpp"
#include "encoder/codec/search.hpp"
#include "encoder/codec/stream/fit_stream.hpp"
#include "encoder/codec/vectors/fit_vectors.hpp"
#include "encoder/codec/vertices/write_vertices.hpp"
#include "encoder/codec/write_payload.hpp"
#include "tests/support/codec.hpp"
#include "tests/support/random.hpp"

namespace cubewarp::test {
namespace {

// Repeats some keys, from a few of them to all and from once to more than a span holds. Half the tracks become loops.
template <class Key>
std::vector<Key> with_holds(const std::vector<Key>& moving, Random& random) {
    const std::uint64_t rarity = std::array{1U, 5U, 40U, 1000U}[random.below(4)];
    const std::uint64_t longest = rarity == 1 ? 2 : std::array{1U, 6U, 40U, 300U}[random.below(4)];
    std::vector<Key> keys;
    for (const Key& key : moving) {
        const bool holds = random.below(keys.empty() ? 2 : rarity) == 0;
        keys.insert(keys.end(), holds ? 2 + random.below(longest) : 1, key);
    }
    if (random.below(2) == 0) keys.insert(keys.end(), random.below(2) == 0 ? 1 : 1 + random.below(longest), moving[0]);
    return keys;
}

void sign_keys(std::vector<Quat>& keys, Signs signs, Random& random) {
    for (std::size_t i = 1; i < keys.size(); ++i) {
        const bool flips =
            signs == Signs::linear ? dot(keys[i - 1], keys[i]) < 0 : random.below(signs == Signs::free ? 2 : 30) == 0;
        if (flips) keys[i] = negate(keys[i]);
    }
}

bool is_same(const Quat& a, const Quat& b) {
    return a == b || a == negate(b);
}

bool is_same(const Float3& a, const Float3& b) {
    return a == b;
}

template <class Key>
std::size_t moved_stills(const std::vector<Key>& before, const std::vector<Key>& after) {
    REQUIRE(before.size() == after.size());
    std::size_t moved = 0;
    for (std::size_t i = 0; i < before.size(); ++i) {
        const std::size_t next = (i + 1) % before.size();
        moved += is_same(before[i], before[next]) && !is_same(after[i], after[next]) ? 1 : 0;
    }
    return moved;
}

// Returns the payload's size.
std::size_t check_stills(const std::vector<Quat>& keys, const TrackGoal& goal, const CodedTrack& track, Layout layout) {
    const std::vector<std::uint8_t> payload = write_payload({Mode::rotations, layout}, {&track, 1});
    const std::vector<Quat> result = decode_as<Quat>(payload);
    CHECK(moved_stills(keys, result) == 0);
    CHECK(moved_stills(keys, decoded(track, Format::snorm16)) == 0);
    CHECK(largest_degrees(keys, result) <= goal.max_error_degrees + decoder_slack_degrees(Format::float32));
    std::size_t faults = 0;
    for (std::size_t i = 0; i < keys.size(); ++i) {
        faults += goal.signs != Signs::free && dot(keys[i], result[i]) < 0 ? 1 : 0;
        faults += goal.signs == Signs::linear && i > 0 && dot(result[i - 1], result[i]) < 0 ? 1 : 0;
        faults += is_identity(keys[i]) && !is_identity(result[i]) ? 1 : 0;
    }
    CHECK(faults == 0);
    return payload.size();
}

std::size_t check_stream_stills(const std::vector<Quat>& keys, const TrackGoal& goal) {
    return check_stills(keys, goal, fit_stream(keys, goal).value(), Layout::stream);
}

std::vector<Float3> as_points(const std::vector<Quat>& keys, float scale) {
    std::vector<Float3> points(keys.size());
    std::ranges::transform(keys, points.begin(), [&](const Quat& q) {
        return Float3{scale * q[0], scale * q[1], q[2]};
    });
    return points;
}

double farthest_point(const std::vector<Float3>& a, const std::vector<Float3>& b) {
    double farthest = 0;
    for (std::size_t i = 0; i < a.size(); ++i) {
        const auto gap = [&](std::size_t k) { return double{a[i][k]} - b[i][k]; };
        farthest = std::max(farthest, std::sqrt(gap(0) * gap(0) + gap(1) * gap(1) + gap(2) * gap(2)));
    }
    return farthest;
}

}  // namespace

TEST_CASE("twins are runs of equal keys, and the run that closes a loop") {
    const std::array keys{5, 5, 1, 2, 2, 5, 3, 5, 5};
    CHECK(find_twins(keys.size(), [&](std::size_t a, std::size_t b) { return keys[a] == keys[b]; }) ==
          Twins{0, 0, 2, 3, 3, 5, 6, 0, 0});
}

TEST_CASE("random rotation tracks keep their holds and loops, in both layouts and across spans and charts") {
    on_every_target([] {
        std::size_t streams = 0;
        std::size_t with_charts = 0;
        for (std::uint64_t seed = 0; seed < 240; ++seed) {
            INFO("seed ", seed);
            Random random(seed);
            const std::size_t count = 1 + random.below(seed % 4 == 0 ? 700 : 50);
            std::vector<Quat> moving = random.motion(count, std::array{0.05, 1.0, 12.0}[random.below(3)]);
            if (seed % 5 == 0) {
                const Vec4 inverse = conjugate(widen(moving[0]));
                for (Quat& key : moving) key = narrow(scalar::multiply(inverse, widen(key)));
                moving[0] = {0, 0, 0, 1};
            }
            std::vector<Quat> keys = with_holds(moving, random);
            const TrackGoal goal{std::array{0.01, 0.1, 2.0}[random.below(3)], static_cast<Signs>(seed % 3)};
            sign_keys(keys, goal.signs, random);

            check_stills(keys, goal, fit_to_error(keys, goal).value(), Layout::packed);
            CHECK(moved_stills(keys, decoded(fit_to_bits(keys, 24, goal).value())) == 0);
            if (goal.signs == Signs::linear && has_half_turns(keys, goal.max_error_degrees)) continue;
            const std::optional<CodedTrack> track = fit_stream(keys, goal);
            if (!track) continue;
            check_stills(keys, goal, *track, Layout::stream);
            ++streams;
            with_charts += track->grid.charts > 1 ? 1 : 0;
        }
        CHECK(streams > 220);
        CHECK(with_charts > 40);
    });
}

TEST_CASE("a cycle keeps its holds, also where the keys that they repeat differ a little") {
    const TrackGoal goal{0.1, Signs::linear};
    for (std::uint64_t seed = 0; seed < 20; ++seed) {
        std::vector<Quat> period = Random(seed).motion(30, 1);
        std::fill_n(period.begin() + 10, 4, period[9]);
        period[21] = narrow(scalar::multiply(widen(period[20]), turn({1, 2, 3}, 0.002)));
        std::vector<Quat> keys;
        for (std::size_t i = 0; i <= 20 * period.size(); ++i) keys.push_back(period[i % period.size()]);
        CHECK(check_stream_stills(keys, goal) < check_stream_stills(period, goal) + 8);
        keys[81] = keys[80];
        check_stream_stills(keys, goal);
    }
}

TEST_CASE("a hold costs a few bytes, and a track that shows each key twice stays a curve") {
    const TrackGoal goal{0.1, Signs::linear};
    const std::vector<Quat> moving = Random(3).motion(100, 1);
    std::vector<Quat> held = moving;
    held.insert(held.begin() + 50, 1000, moving[50]);
    CHECK(check_stream_stills(held, goal) < check_stream_stills(moving, goal) + 24);

    std::vector<Quat> on_twos;
    for (const Quat& key : moving) on_twos.insert(on_twos.end(), 2, key);
    CHECK(fit_stream(on_twos, goal).value().curves.size() == 1);
}

TEST_CASE("steering a half turn moves a key's twins with it") {
    std::size_t steered = 0;
    for (std::uint64_t seed = 0; seed < 60; ++seed) {
        INFO("seed ", seed);
        Random random(seed);
        std::vector<Quat> turns{narrow(random.rotation())};
        while (turns.size() < 6)
            turns.push_back(narrow(scalar::multiply(widen(turns.back()), turn(random.direction(), 179.999))));
        std::vector<Quat> keys = with_holds(turns, random);
        const TrackGoal goal{0.1, Signs::linear};
        sign_keys(keys, goal.signs, random);
        const CodedTrack track = fit_to_error(keys, goal).value();
        check_stills(keys, goal, track, Layout::packed);
        CodedTrack nearest = track;
        find_nearest(track.grid, keys, nearest.digits);
        steered += nearest != track ? 1 : 0;
    }
    CHECK(steered > 40);
}

TEST_CASE("random tracks of vectors keep their holds and loops, also where they stay floats") {
    for (std::uint64_t seed = 0; seed < 150; ++seed) {
        INFO("seed ", seed);
        Random random(seed);
        const std::vector<Quat> moving = random.motion(1 + random.below(seed % 4 == 0 ? 600 : 50), 3);
        const std::vector<Float3> keys = with_holds(as_points(moving, seed % 7 == 0 ? 1e5F : 1), random);
        const double bound = std::array{0.0, 1e-7, 1e-4, 1e-3, 0.05}[seed % 5];
        const vectors::FittedTrack track = vectors::fit_track(keys, bound);
        const std::vector<Float3> result = decode_as<Float3>(vectors::write_tracks(std::array{&track}));
        CHECK(result == track.keys);
        CHECK(moved_stills(keys, result) == 0);
        CHECK(farthest_point(keys, result) <= bound);
    }
}

TEST_CASE("a flipbook's equal frames stay equal, within the strictest of their limits") {
    constexpr std::size_t vertex_count = 40;
    for (std::uint64_t seed = 0; seed < 24; ++seed) {
        INFO("seed ", seed);
        Random random(seed);
        const std::vector<Float3> path = with_holds(as_points(random.motion(1 + random.below(70), 3), 1), random);
        wavelet::Motion motion{vertex_count, path.size(), {}, 0.002F};
        for (const auto& [x, y, z] : path) {
            const auto limit = static_cast<float>(random.between(0.0005, motion.bound));
            for (std::size_t vertex = 0; vertex < vertex_count; ++vertex) {
                const float share = static_cast<float>(vertex) / vertex_count;
                motion.offsets.push_back({x * share, y, z + share * share});
                motion.limits.push_back(limit);
            }
        }
        const auto result = decode_as<Float3>(wavelet::write_vertices(motion, Workers(1)).value());
        REQUIRE(result.size() == motion.offsets.size());
        std::size_t faults = 0;
        for (std::size_t vertex = 0; vertex < vertex_count; ++vertex) {
            std::vector<Float3> played;
            for (std::size_t frame = 0; frame < path.size(); ++frame) {
                played.push_back(result[frame * vertex_count + vertex]);
                faults +=
                    farthest_point({played.back()}, {motion.at(frame, vertex)}) > motion.limit(frame, vertex) ? 1 : 0;
            }
            faults += moved_stills(path, played);
        }
        CHECK(faults == 0);
    }
}

}  // namespace cubewarp::test
