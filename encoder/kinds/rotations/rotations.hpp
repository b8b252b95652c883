// Quantises a file's tracks, instance rotations and splat rotations.
#pragma once

#include <span>

#include <cubewarp/encoder.hpp>

#include "encoder/kinds/rotations/coding.hpp"
#include "encoder/support/workers.hpp"

namespace cubewarp {

// Throws if the bound is finer than the format can meet.
// `reserved_share` is the part of a pose error that other data has taken.
Quantised quantise_rotations(const Scene& scene, std::span<const Target> targets, const EncodeOptions& options,
                             const Workers& workers, double reserved_share = 0);

}  // namespace cubewarp
