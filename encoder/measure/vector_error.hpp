// The error of translation and scale tracks, as a distance: how far each track's error, by itself, can move any node
// or vertex.
#pragma once

#include "encoder/measure/match.hpp"
#include "encoder/measure/plan.hpp"

namespace cubewarp {

void plan_vector_tracks(const Scene& source, const Scene& result, const Match& match, MeasuringPlan& plan);

}  // namespace cubewarp
