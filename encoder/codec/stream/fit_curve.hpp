// Quantises one curve in a closed loop: each key takes the cheapest residual that keeps it within the bound, given
// the keys already chosen. Where the prediction is close enough by itself, that is zero.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>

#include "decoder/math/angles.hpp"
#include "encoder/codec/stream/schedule.hpp"

namespace cubewarp::stream {

// A key as its chart sees it.
struct CurveTarget {
    Vec3 x;
    std::array<float, 3> y;  // The warp of x.
    float miss_limit;        // See miss_of(). Above zero, though it may be too small for any point but x itself.
    std::uint8_t twin;       // The first key of the curve that must decode as this one does, which may be itself.
};

struct FittedCurve {
    CurveStyle style;
    std::size_t bits = 0;  // Of its residuals and its shear.
    std::array<Coordinates, max_coded_keys> keys;
};

// How many bits it is worth to move a key from its limit onto its target. Accuracy pays only in a key that others will
// be predicted from: none are at a stride of one, and more are the longer the stride.
constexpr float accuracy_bits(unsigned stride) {
    if (stride == 1) return 0;
    return stride == 2 ? 2 : 4;
}

// Fits in `curve.style`, starting at `first` if that is given. Returns false if no residual brings some key within its
// limit, or exactly onto its twin.
[[nodiscard]] bool fit_curve(std::span<const CurveTarget> targets, std::uint32_t resolution,
                             const std::optional<Coordinates>& first, Schedules& schedules, FittedCurve& curve);

}  // namespace cubewarp::stream
