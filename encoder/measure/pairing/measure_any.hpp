// Measures a result that comes with no word of what was done to its vertices.
//
// A primitive whose vertices are provably where they were is compared by index. Any other is paired from its geometry,
// and measured as `pack` measures its own. One that cannot be paired gets a warning, and no figure.
#pragma once

#include "encoder/measure/measure.hpp"
#include "encoder/measure/pairing/overlay.hpp"

namespace cubewarp {

// Of all topics. Unlike in the check of `pack`, the errors of meshes do not count towards those of poses.
Measurements measure_any(const ComparedModel& source, const ComparedModel& result, const Limits& limits,
                         const Workers& workers);

}  // namespace cubewarp
