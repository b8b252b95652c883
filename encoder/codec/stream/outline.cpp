// A track that stays near one rotation takes that as its reference, and needs one chart. One that turns further has no
// reference, and starts a new curve each time it leaves its chart.
#include "encoder/codec/stream/outline.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "decoder/math/angles.hpp"
#include "encoder/codec/search.hpp"
#include "encoder/codec/stream/write_span.hpp"

namespace cubewarp::stream {
namespace {

// How far a curve may run from its chart's centre, as the least w. Farther out the cells grow so lopsided that a
// new chart costs less. It is a rotation of 133 degrees.
constexpr double least_w = 0.4;

// A curve's header and first key are as dear as this many scattered keys.
constexpr std::size_t shortest_mean_range = 4;

bool in_reach(std::span<const Quat> keys, const LatticePoint& reference, Signs signs) {
    const Vec4 centre = scalar::normalise(scalar::cube_point(reference));
    return std::ranges::all_of(keys, [&](const Quat& key) {
        const double w = dot(centre, widen(key));
        return (signs == Signs::free ? std::abs(w) : w) >= least_w;
    });
}

// With the first key as its reference a track starts for free, and a hinge about its own axis moves one coordinate.
std::optional<LatticePoint> find_reference(std::span<const Quat> keys, const TrackGoal& goal) {
    const std::uint32_t resolution = resolution_at(resolution_index_for(covering_degrees / goal.max_error_degrees));
    const auto around = [&](Vec4 centre) -> std::optional<LatticePoint> {
        LatticePoint point = scalar::nearest_point(centre, resolution);
        if (goal.signs == Signs::free) point.chart %= chart_sign;
        return in_reach(keys, point, goal.signs) ? std::optional(point) : std::nullopt;
    };
    // Only the identity's own lattice holds it exactly.
    if (const auto identity = std::ranges::find_if(keys, is_identity); identity != keys.end()) {
        return around(widen(*identity));
    }
    if (const auto point = around(widen(keys.front()))) return point;

    Vec4 mean = widen(keys.front());
    for (const Quat& key : keys) {
        const double side = dot(widen(key), mean) < 0 ? -1 : 1;
        for (std::size_t k = 0; k < 4; ++k) mean[k] += side * key[k];
    }
    return around(scalar::normalise(mean));
}

// Curves of even length, since a short one predicts badly.
void add_ranges(std::size_t first, std::size_t count, std::uint32_t chart, std::vector<CurveRange>& ranges) {
    const std::size_t parts = (count + max_coded_keys - 1) / max_coded_keys;
    const std::size_t length = (count + parts - 1) / parts;
    for (std::size_t done = 0; done < count; done += length) {
        ranges.push_back({first + done, static_cast<std::uint32_t>(std::min(length, count - done)), chart});
    }
}

std::uint32_t nearest_chart(const Quat& key, std::uint32_t charts, Signs signs) {
    std::uint32_t best = 0;
    for (std::uint32_t chart = 1; chart < charts; ++chart) {
        if (on_chart(widen(key), chart, signs)[3] > on_chart(widen(key), best, signs)[3]) best = chart;
    }
    return best;
}

// The distance between two keys as points, which tells q from -q. Their angle is under 2.1 times it, in radians,
// while it is below one.
double squared_chord(const Quat& a, const Quat& b) {
    const Quat difference{a[0] - b[0], a[1] - b[1], a[2] - b[2], a[3] - b[3]};
    return dot(difference, difference);
}

}  // namespace

Vec4 on_chart(Vec4 rotation, std::uint32_t chart, Signs signs) {
    if (const std::uint32_t face = chart % chart_sign; face != 0) std::swap(rotation[3], rotation[face - 1]);
    const bool is_negated = signs == Signs::free ? rotation[3] < 0 : chart >= chart_sign;
    return is_negated ? negate(rotation) : rotation;
}

std::optional<Outline> outline(std::span<const Quat> keys, const TrackGoal& goal) {
    Outline found;
    if (const auto reference = find_reference(keys, goal)) {
        found.reference = *reference;
        add_ranges(0, keys.size(), 0, found.ranges);
        return found;
    }
    found.charts = goal.signs == Signs::free ? 4 : 8;
    for (std::size_t first = 0, end = 0; first < keys.size(); first = end) {
        const std::uint32_t chart = nearest_chart(keys[first], found.charts, goal.signs);
        end = first + 1;
        while (end < keys.size() && on_chart(widen(keys[end]), chart, goal.signs)[3] >= least_w) ++end;
        add_ranges(first, end - first, chart, found.ranges);
        if (found.ranges.size() * shortest_mean_range > keys.size()) return std::nullopt;
    }
    return found;
}

Cycle find_cycle(std::span<const Quat> keys, double max_drift_degrees) {
    constexpr double degrees_per_chord = 2.1 * degrees_per_radian;
    const double max_chord = std::min(max_drift_degrees / degrees_per_chord, 1.0);
    // The last key of a loop is nearly free anyway, so a cycle must save more than that.
    constexpr std::size_t least_saving = 4;

    // A key that rules out one period mostly rules out the next too. Trying it first keeps the search linear.
    std::size_t last_failure = keys.size() - 1;
    for (std::size_t period = 2; period <= max_coded_keys && period + least_saving <= keys.size(); ++period) {
        double largest = 0;
        const auto repeats = [&](std::size_t i) {
            largest = std::max(largest, squared_chord(keys[i], keys[i % period]));
            return largest <= max_chord * max_chord && (!is_identity(keys[i]) || is_identity(keys[i % period]));
        };
        if (!repeats(last_failure)) continue;
        std::size_t i = period;
        while (i < keys.size() && repeats(i)) ++i;
        if (i == keys.size()) return {period, std::sqrt(largest) * degrees_per_chord};
        last_failure = i;
    }
    return {keys.size(), 0};
}

}  // namespace cubewarp::stream
