// Decoded keys no longer say which step they came from. So the steps are tried from coarse to fine, until one gives
// every key back bit for bit.
#include "encoder/codec/vectors/vector_digits.hpp"

#include <algorithm>
#include <cmath>

#include "encoder/codec/stream/schedule.hpp"

namespace cubewarp::vectors {
namespace {

// Few enough that no prediction overflows.
constexpr int coordinate_octaves = 18;

// If they do, `points` gets their coordinates.
bool lie_on_lattice(std::span<const Float3> keys, float step, std::span<stream::IntTriple> points) {
    for (std::size_t i = 0; i < keys.size(); ++i) {
        for (std::size_t axis = 0; axis < 3; ++axis) {
            const float value = keys[i][axis];
            points[i][axis] = static_cast<std::int32_t>(std::lround(value / step));
            const float decoded = length_of(points[i][axis], step);
            if (std::bit_cast<std::uint32_t>(decoded) != std::bit_cast<std::uint32_t>(value)) return false;
        }
    }
    return true;
}

FittedSpan recode_span(std::span<const Float3> keys, stream::Schedules& schedules) {
    const bool still = std::ranges::count(keys, keys.front()) == std::ssize(keys);
    FittedSpan span;
    span.count = static_cast<std::uint32_t>(keys.size());
    float largest = 0;
    for (const Float3& key : keys) largest = std::max({largest, std::abs(key[0]), std::abs(key[1]), std::abs(key[2])});
    const int coarsest = largest > 0 ? step_code_below(largest) : unit_step_code;
    if (coarsest == most_step_code) return span;

    std::array<stream::IntTriple, stream::max_coded_keys> points{};
    for (span.step_code = coarsest; !lie_on_lattice(keys, step_of(span.step_code), points); --span.step_code) {
        if (span.step_code == std::max(least_step_code, coarsest - coordinate_octaves * step_codes_per_octave))
            return span;
    }
    span.kind = still ? VectorSpanKind::hold : VectorSpanKind::curve;
    span.first = {points[0][0], points[0][1], points[0][2]};
    if (still) return span;
    for (std::size_t i = 0; i < keys.size(); ++i) {
        for (std::size_t axis = 0; axis < 3; ++axis) points[i][axis] -= span.first[axis];
    }
    for (const stream::Prediction& prediction : schedules.of(span.style.filter, keys.size())) {
        const stream::Coordinates guess = prediction(points);
        const stream::IntTriple& point = points[prediction.key];
        span.residuals.push_back({{point[0] - guess[0], point[1] - guess[1], point[2] - guess[2]}});
    }
    return span;
}

}  // namespace

FittedTrack recode_vectors(std::vector<Float3> keys) {
    FittedTrack track{std::move(keys), 0, {}};
    stream::Schedules schedules;
    for (std::span<const Float3> rest = track.keys; !rest.empty(); rest = rest.subspan(track.spans.back().count)) {
        track.spans.push_back(recode_span(rest.first(std::min(rest.size(), stream::max_coded_keys)), schedules));
    }
    return track;
}

}  // namespace cubewarp::vectors
