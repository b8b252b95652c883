// The furthest that any node or vertex strays in world space, over all clips.
#pragma once

#include "encoder/measure/match.hpp"
#include "encoder/measure/measure.hpp"
#include "encoder/measure/pose_comparison.hpp"

namespace cubewarp {

// Adds Topic::pose if anything is animated or instanced, and with a reach in the rules Topic::reach too.
void measure_pose(const Scene& source, const Scene& result, const Match& match, const PoseRules& rules,
                  const Workers& workers, Measurements& measurements);

// Adds Topic::part_pose.
void measure_part_pose(const Scene& source, const Scene& result, const Match& match, const PoseRules& rules,
                       const Workers& workers, Measurements& measurements);

}  // namespace cubewarp
