// Turns one distance in world space into an angle bound for every track, and fits the tracks to them.
#pragma once

#include <span>

#include "encoder/kinds/rotations/tracks.hpp"

namespace cubewarp {

struct PoseGoal {
    double distance = 0;
    double reserved_share = 0;  // What other tracks have taken of it.
    Tolerance min_reach;
};

// Each track comes with the demand that it would have without a pose budget. That stays the ceiling for instances,
// splats, and tracks that turn a camera or a light. Throws Unreachable if the finest grids cannot meet the goal.
void fit_to_pose_error(const Scene& scene, std::span<RotationTrack> tracks, const PoseGoal& goal,
                       const Workers& workers);

}  // namespace cubewarp
