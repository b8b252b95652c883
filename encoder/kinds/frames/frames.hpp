// Quantises a file's NORMAL and TANGENT pairs.
#pragma once

#include <span>

#include <cubewarp/encoder.hpp>

#include "encoder/kinds/rotations/coding.hpp"
#include "encoder/support/workers.hpp"

namespace cubewarp {

// Throws if the bound is finer than the format can meet.
Quantised quantise_frames(const Scene& scene, std::span<const Target> targets, const EncodeOptions& options,
                          const Workers& workers);

}  // namespace cubewarp
