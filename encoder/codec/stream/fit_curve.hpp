// Quantises one curve in a closed loop: each key takes the cheapest residual that keeps it within the bound, given
// the keys already chosen. Where the prediction is close enough by itself, that is zero.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>

#include "decoder/math/angles.hpp"
#include "encoder/codec/stream/schedule.hpp"

namespace cubewarp::stream {

// A key as its chart sees it.
struct Target {
    Vec3 x;
    std::array<float, 3> y;  // The warp of x.
    float miss_limit;        // See miss_of(). Above zero, though it may be too small for any point but x itself.
};

struct FittedCurve {
    CurveStyle style;
    std::size_t bits = 0;  // Of its residuals and its shear.
    std::array<Coordinates, max_coded_keys> keys;
};

// Fits in `curve.style`. Returns false if no residual brings some key within its limit.
[[nodiscard]] bool fit_curve(std::span<const Target> targets, std::uint32_t resolution, Schedules& schedules,
                             FittedCurve& curve);

}  // namespace cubewarp::stream
