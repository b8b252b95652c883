// What is decided about a track before any key is quantised: its reference, and where its curves start and end.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "decoder/codec/scalar.hpp"
#include "encoder/codec/coded_track.hpp"
#include "encoder/codec/stills.hpp"

namespace cubewarp::stream {

struct Outline {
    LatticePoint reference;
    std::uint32_t charts = 1;
    std::vector<std::size_t> chart_starts;  // The first key of each stretch that stays on one chart,
    std::vector<std::uint32_t> chart_list;  // and that chart.

    std::uint32_t chart_at(std::size_t key) const;
};

// Nothing if the keys change chart too often to be curves.
std::optional<Outline> outline(std::span<const Quat> keys, const Twins& twins, const TrackGoal& goal);

// The track's curves and holds. A run of twins becomes a hold if it has `shortest_hold` keys.
std::vector<Piece> cut_into_spans(const Outline& outline, const Twins& twins, std::size_t shortest_hold);

// The chart on which a key has the same coordinates as its twin has on `chart`.
std::uint32_t twin_chart(const Quat& key, const Quat& twin, std::uint32_t chart, Signs signs);

// Keys from `period` on repeat the ones before, to within `drift_degrees`.
struct Cycle {
    std::size_t period = 0;
    double drift_degrees = 0;
};

// The period is the whole track's length if nothing repeats.
Cycle find_cycle(std::span<const Quat> keys, double max_drift_degrees);

// A rotation as a chart sees it: with the chart's face in w, and positive there unless it is on the other side.
scalar::Vec4 on_chart(scalar::Vec4 rotation, std::uint32_t chart, Signs signs);

}  // namespace cubewarp::stream
