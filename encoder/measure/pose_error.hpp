// The furthest that any node or vertex strays in world space, over all clips.
#pragma once

#include <optional>

#include "encoder/measure/match.hpp"
#include "encoder/measure/measure.hpp"
#include "encoder/support/tolerance.hpp"

namespace cubewarp {

// Adds Topic::pose if anything is animated or instanced, and with a `min_reach` Topic::reach too.
void measure_pose(const Scene& source, const Scene& result, const Match& match,
                  const std::optional<Tolerance>& min_reach, const Workers& workers, Measurements& measurements);

// Adds Topic::part_pose.
void measure_part_pose(const Scene& source, const Scene& result, const Match& match,
                       const std::optional<Tolerance>& min_reach, const Workers& workers, Measurements& measurements);

}  // namespace cubewarp
