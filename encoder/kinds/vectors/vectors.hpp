// Translation and scale tracks, in mode VECTORS.
//
// The bound is in scene units, and is for each track by itself: its error moves no node or vertex further than that.
#pragma once

#include <optional>

#include "encoder/kinds/kind.hpp"

namespace cubewarp {

// With a `pose_distance`, the errors of all the tracks above any node also add up to no more than a share of that.
std::unique_ptr<DataKind> vector_kind(double distance, std::optional<double> pose_distance);

}  // namespace cubewarp
