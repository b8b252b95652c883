// Trades precision between the tracks of one clip, for the fewest bits that keep its poses within a limit.
//
// Each track has a ladder of angle bounds, and each rung gives other bits and other errors. Tracks take turns to
// move to the rung that suits the rest best. That shares the budget by real cost and real reach, and also finds
// the codings whose errors happen to cancel where the pose is worst.
#pragma once

#include <cstddef>
#include <span>

#include "encoder/kinds/rotations/tracks.hpp"
#include "encoder/measure/body.hpp"

namespace cubewarp {

struct ClipJob {
    std::size_t clip = 0;
    std::vector<Track*> tracks;  // By sampler; null where it is not coded.
    std::vector<bool> own;       // By sampler: whether the search may change the track. The others are fitted already.
};

// Fits the track to this bound, or to the finest that the format has for it.
void fit_to_bound(const Scene& scene, Track& track, double bound_degrees);

// Each own track starts at its demand, and goes no coarser than its ceiling. Returns whether posing the result
// shows it within the limit.
bool search_clip(const Scene& scene, std::span<const Body> bodies, const ClipJob& job, double limit, int sweeps);

}  // namespace cubewarp
