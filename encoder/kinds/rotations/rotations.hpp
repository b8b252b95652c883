// Rotation tracks, instance rotations and splat rotations, in mode ROTATIONS.
#pragma once

#include <cubewarp/encoder.hpp>

#include "encoder/kinds/kind.hpp"

namespace cubewarp {

inline Tolerance min_reach_of(const EncodeOptions& options) {
    return options.min_reach_distance ? Tolerance{*options.min_reach_distance, false}
                                      : Tolerance{options.min_reach_percent, true};
}

// Percentages among the bounds must have been turned into distances.
std::unique_ptr<DataKind> rotation_kind(const EncodeOptions& options);

}  // namespace cubewarp
