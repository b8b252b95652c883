// The error of data that is compared element by element: tangent frames, and the rotations of instances and splats.
#pragma once

#include "encoder/measure/match.hpp"
#include "encoder/measure/plan.hpp"

namespace cubewarp {

void plan_elements(const Scene& source, const Scene& result, const Match& match, const VertexMaps& maps,
                   MeasuringPlan& plan);

}  // namespace cubewarp
