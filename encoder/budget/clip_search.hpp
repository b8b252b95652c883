// Trades precision between the tracks of one clip, for the fewest bits that keep its poses within a limit.
//
// Each track has a ladder of bounds, and each level gives other bits and other errors. Tracks take turns to move to the
// level that suits the rest best. That shares the budget by real cost and real reach, and also finds the codings whose
// errors happen to cancel where the pose is worst.
#pragma once

#include <functional>
#include <span>
#include <vector>

#include "encoder/budget/candidate.hpp"
#include "encoder/budget/pose_model.hpp"
#include "encoder/measure/error_stats.hpp"

namespace cubewarp {

struct ClipJob {
    ClipJob(const Scene& scene, std::size_t index)
        : clip(index),
          times(scene, scene.clips[index]),
          tracks(scene.clips[index].samplers.size()),
          own(tracks.size()),
          modelled(tracks.size()) {}

    std::size_t clip;
    SampleTimes times;
    std::vector<TrackCandidate*> tracks;  // By sampler; null where it is not coded.
    std::vector<bool> own;       // By sampler: whether the search may change the track. The others are fitted already.
    std::vector<bool> modelled;  // By sampler: whether its error is worth modelling. Posing counts it either way.
};

// What a track would get if the budget were shared out by reach alone.
struct FirstBound {
    std::size_t sampler;
    double reach;  // The most that an error of 1 moves anything. A rotation's is in radians.
    double bound;
};

// Errors along a chain add up like a random walk, so each track gets its share of the limit, over its reach. Only the
// tracks for which `moves(sampler, reach)` holds count towards a chain's length.
std::vector<FirstBound> share_by_reach(const BudgetScene& budget, const ClipJob& job, double limit,
                                       const std::function<bool(std::size_t, double)>& moves);

// Small files get more sweeps of the search than large ones.
int sweeps_for(std::size_t keys_in_file);

// Each own track starts at its bound. Returns whether posing the result shows it within the limit.
bool search_clip(const BudgetScene& budget, const ClipJob& job, double limit, int sweeps);

// The exact pose error of the tracks as they are fitted, as the report will measure it, if that is above `floor`.
// Otherwise it is `floor`, which is quicker to show.
ErrorStats clip_pose_error(const BudgetScene& budget, const ClipJob& job, double floor);

}  // namespace cubewarp
