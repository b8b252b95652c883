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

std::uint32_t twin_chart(const Quat& key, const Quat& twin, std::uint32_t chart, Signs signs) {
    return signs != Signs::free && key != twin ? chart ^ chart_sign : chart;
}

std::uint32_t Outline::chart_at(std::size_t key) const {
    return chart_list[static_cast<std::size_t>(std::ranges::upper_bound(chart_starts, key) - chart_starts.begin()) - 1];
}

std::optional<Outline> outline(std::span<const Quat> keys, const Twins& twins, const TrackGoal& goal) {
    if (const auto reference = find_reference(keys, goal)) return Outline{*reference, 1, {0}, {0}};

    Outline found{{}, goal.signs == Signs::free ? 4U : 8U, {}, {}};
    for (std::size_t first = 0, end = 0; first < keys.size(); first = end) {
        const std::size_t twin = twins[first];
        found.chart_list.push_back(twin < first ? twin_chart(keys[first], keys[twin], found.chart_at(twin), goal.signs)
                                                : nearest_chart(keys[first], found.charts, goal.signs));
        found.chart_starts.push_back(first);
        if (found.chart_starts.size() * shortest_mean_range > keys.size()) return std::nullopt;
        end = first + 1;
        while (end < keys.size() && on_chart(widen(keys[end]), found.chart_list.back(), goal.signs)[3] >= least_w)
            ++end;
    }
    return found;
}

std::vector<Piece> cut_into_spans(const Outline& outline, const Twins& twins, std::size_t shortest_hold) {
    std::vector<Piece> spans = cut_into_pieces(twins, {shortest_hold, max_coded_keys, outline.chart_starts});
    const auto can_grow = [&](const Piece& curve, const Piece& hold) {
        return !curve.is_hold && curve.count < max_coded_keys &&
               outline.chart_at(curve.first) == outline.chart_at(hold.first);
    };
    // Each span pays for its first key in full. So it is cheaper for a curve to start on the last key of a hold if that
    // leaves no hold at all, or if the hold is at the track's first key, which is mostly the reference and free.
    for (std::size_t i = 0; i + 1 < spans.size(); ++i) {
        Piece& hold = spans[i];
        if (!hold.is_hold || hold.count < 2 || !can_grow(spans[i + 1], hold)) continue;
        const bool vanishes = hold.count == 2 && i > 0 && can_grow(spans[i - 1], hold);
        if (!vanishes && hold.first > 0) continue;
        --spans[i + 1].first;
        ++spans[i + 1].count;
        --hold.count;
        if (!vanishes) continue;
        ++spans[i - 1].count;
        hold.count = 0;
    }
    std::erase_if(spans, [](const Piece& span) { return span.count == 0; });
    return spans;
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
