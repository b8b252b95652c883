// Quantises one curve of a clip, in a closed loop: each key takes the cheapest residual that keeps it near enough,
// given the keys already chosen. Where the prediction is close enough by itself, that is zero.
#pragma once

#include <optional>
#include <span>
#include <vector>

#include "decoder/codec/clips/format.hpp"
#include "decoder/math/affine.hpp"
#include "encoder/support/key_pricer.hpp"

namespace cubewarp::clips {

struct PointTarget {
    Vec3 point;
    // The key may stray this many times as far as the others, where the curve's space is stretched. It is at least 1.
    float leeway = 1;
    // How many keys away the nearest one is that no patch overwrites. Those with more than 0 matter only as predictors.
    std::uint32_t to_coded = 0;
};

struct FittedPoints {
    int step_code = 0;
    stream::CurveStyle style;
    stream::Coordinates origin{};
    std::vector<stream::IntTriple> residuals;  // Of each block in turn.
    std::vector<Float3> points;                // What a decoder will make of them.
    std::size_t bits = 0;                      // Of the residuals, the style and the origin.
};

enum class PointFit : std::uint8_t {
    from_zero,  // The first key is at zero, as it is around a reference rotation.
    free,
    // Each coordinate is rounded by itself, to a power of two. So 0 and 1 stay exact, and equal ones stay equal.
    rounded,
};

// No key that is coded moves further than `bound` times its leeway; with `rounded`, no coordinate does. The filter and
// the shear are `style`'s if there is one. Nothing if the bound is too fine for the curve's range. It needs two keys.
// Any `steering` prices errors in the space of the targets, and widens the bound by its room.
std::optional<FittedPoints> fit_points(std::span<const PointTarget> targets, double bound, PointFit how,
                                       const stream::CurveStyle* style, const Steering* steering = nullptr);

// The step code that fit_points() takes for a bound, unless it rounds.
int step_code_for(double bound);

}  // namespace cubewarp::clips
