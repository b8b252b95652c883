// What is decided about a track before any key is quantised: its reference, and where its curves start and end.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "decoder/codec/scalar.hpp"
#include "encoder/codec/coded_track.hpp"

namespace cubewarp::stream {

// The keys of one curve.
struct CurveRange {
    std::size_t first = 0;
    std::uint32_t count = 0;
    std::uint32_t chart = 0;
};

struct Outline {
    LatticePoint reference;
    std::uint32_t charts = 1;
    std::vector<CurveRange> ranges;
};

// Nothing if the keys change chart too often to be curves.
std::optional<Outline> outline(std::span<const Quat> keys, const TrackGoal& goal);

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
