// Rotation tracks, instance rotations and splat rotations, in mode ROTATIONS.
#pragma once

#include <cubewarp/encoder.hpp>

#include "encoder/kinds/kind.hpp"

namespace cubewarp {

std::unique_ptr<DataKind> rotation_kind(const EncodeOptions& options);

}  // namespace cubewarp
