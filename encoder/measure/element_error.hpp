// The error of data that is compared element by element: tangent frames, and the rotations of instances and splats.
#pragma once

#include "encoder/measure/match.hpp"
#include "encoder/measure/plan.hpp"

namespace cubewarp {

void plan_elements(const Scene& source, const Scene& result, const Match& match, const VertexMaps& maps,
                   MeasuringPlan& plan);

// For the primitives in `maps`, which that leaves out. The maps must fit.
void plan_mapped_splats(const Scene& source, const Scene& result, const VertexMaps& maps, MeasuringPlan& plan);

}  // namespace cubewarp
