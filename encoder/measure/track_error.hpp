// The angle between the rotation tracks of two files, at their keys and between them.
#pragma once

#include "encoder/measure/match.hpp"
#include "encoder/measure/plan.hpp"

namespace cubewarp {

// Whether they have the same key times and interpolation.
bool same_times(const Curve& a, const Curve& b);

void plan_rotation_tracks(const Scene& source, const Scene& result, const Match& match, MeasuringPlan& plan);

}  // namespace cubewarp
