// Lets the tracks of a clip absorb each other's errors, so that all of them can be coarser.
//
// Tracks that are rounded by themselves add up their errors at random, and the worst moment sets every bound. Here they
// take turns to be fitted again, and each key takes the code that suits the pose as the other tracks leave it.
#pragma once

#include "encoder/budget/clip_search.hpp"
#include "encoder/kinds/clips/clip_tracks.hpp"

namespace cubewarp {

// The job's tracks are within the limit, and stay so. They change only if that saves bits.
void steer_clip(const BudgetScene& budget, const ClipJob& job, ClipTracks& tracks, double limit, int sweeps);

}  // namespace cubewarp
