#include "encoder/codec/vectors/vector_digits.hpp"

#include <algorithm>
#include <cmath>

#include "encoder/codec/stream/schedule.hpp"

namespace cubewarp::broadcast {
namespace {

// Few enough that no prediction overflows.
constexpr int coordinate_octaves = 18;

bool lie_on_lattice(std::span<const vectors::Key> keys, float step, std::span<stream::Triple> points) {
    for (std::size_t i = 0; i < 3 * keys.size(); ++i) {
        const float value = keys[i / 3][i % 3];
        const std::int32_t coordinate = points[i / 3][i % 3] = static_cast<std::int32_t>(std::lround(value / step));
        if (std::bit_cast<std::uint32_t>(length_of(coordinate, step)) != std::bit_cast<std::uint32_t>(value))
            return false;
    }
    return true;
}

vectors::FittedSpan recode_span(std::span<const vectors::Key> keys, stream::Schedules& schedules) {
    const bool still = std::ranges::count(keys, keys.front()) == std::ssize(keys);
    vectors::FittedSpan span;
    span.count = static_cast<std::uint32_t>(keys.size());
    float largest = 0;
    for (const vectors::Key& key : keys)
        largest = std::max({largest, std::abs(key[0]), std::abs(key[1]), std::abs(key[2])});
    const int coarsest = largest > 0 ? rung_below(largest) : unit_step_rung;
    if (coarsest == most_step_rung) return span;

    std::array<stream::Triple, stream::max_coded_keys> points{};
    for (span.rung = coarsest; !lie_on_lattice(keys, step_of(span.rung), points); --span.rung) {
        if (span.rung == std::max(least_step_rung, coarsest - coordinate_octaves * step_rungs_per_octave)) return span;
    }
    span.kind = still ? vectors::Kind::hold : vectors::Kind::curve;
    span.first = {points[0][0], points[0][1], points[0][2]};
    if (still) return span;
    for (std::size_t i = 0; i < 3 * keys.size(); ++i) points[i / 3][i % 3] -= span.first[i % 3];
    for (const stream::Prediction& prediction : schedules.of(span.style.filter, keys.size())) {
        const stream::Coordinates guess = prediction(points);
        const stream::Triple& point = points[prediction.key];
        span.residuals.push_back({{point[0] - guess[0], point[1] - guess[1], point[2] - guess[2]}});
    }
    return span;
}

}  // namespace

vectors::FittedTrack recode_vectors(std::vector<vectors::Key> keys) {
    vectors::FittedTrack track{std::move(keys), 0, {}};
    stream::Schedules schedules;
    for (std::span<const vectors::Key> rest = track.keys; !rest.empty();
         rest = rest.subspan(track.spans.back().count)) {
        track.spans.push_back(recode_span(rest.first(std::min(rest.size(), stream::max_coded_keys)), schedules));
    }
    return track;
}

}  // namespace cubewarp::broadcast
