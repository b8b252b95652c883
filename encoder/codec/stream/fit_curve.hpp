// Quantises one curve in a closed loop: each key takes the cheapest residual that keeps it within the bound, given
// the keys already chosen. Where the prediction is close enough by itself, that is zero.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>

#include "encoder/codec/angles.hpp"
#include "encoder/codec/stream/schedule.hpp"

namespace cubewarp::stream {

// A key as its chart sees it.
struct Target {
    Vec4 rotation;      // Of unit length, with the chart's face in w.
    Vec3 x;             // Its place on the chart.
    double miss_limit;  // See miss_of().
};

struct FittedCurve {
    CurveStyle style;
    std::size_t bits = 0;  // Of its residuals and its shear.
    std::array<Coordinates, max_coded_keys> keys;
};

// Fits in `curve.style`. Returns false if no residual brings some key within its limit.
[[nodiscard]] bool fit_curve(std::span<const Target> targets, std::uint32_t resolution, Schedules& schedules,
                             FittedCurve& curve);

// The shear that best explains the quieter axes by the busier ones, with shares only if they look worth their bits.
// `step_x` is about how far one residual step moves x.
Shear estimate_shear(std::span<const Target> targets, double step_x, Schedules& schedules);

}  // namespace cubewarp::stream
