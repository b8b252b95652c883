// What a bound on an angle leaves for a cube code, for the kinds that use one: rotations and frames.
#pragma once

#include "decoder/math/angles.hpp"

namespace cubewarp {

// Our floats and another decoder's may each lie a decoder's slack from the exact value, and the bound holds for all.
constexpr double exact_bound(double bound_degrees, Format format) {
    return bound_degrees - decoder_slack_degrees(format);
}

// Data that came as integers goes back to integers, so that it takes no more memory than it must, unless their
// rounding would use up much of the bound.
constexpr bool suits_shorts(double bound_degrees) {
    return bound_degrees >= 5 * decoder_slack_degrees(Format::snorm16);
}

}  // namespace cubewarp
