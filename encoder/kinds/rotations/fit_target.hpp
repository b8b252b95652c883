// Quantises one target's rotations, with whichever fitter its layout and its motion call for.
#pragma once

#include <optional>
#include <span>

#include "encoder/kinds/cube_bounds.hpp"
#include "encoder/kinds/rotations/keys.hpp"

namespace cubewarp {

// A bound, or else a code width.
struct Demand {
    double bound_degrees = 0;
    std::optional<unsigned> bits;
    Layout layout = Layout::packed;
    Format format = Format::float32;
};

// Nothing if no grid meets the demand, keeps the half turns' directions and follows the cubic curve.
std::optional<CodedTrack> fit_target(const Scene& scene, const Target& target, std::span<const Quat> keys,
                                     const Demand& demand);

// The smallest bound that the finest grid meets at these keys.
double best_bound_degrees(std::span<const Quat> keys, Signs signs, Format format);

}  // namespace cubewarp
