// Trades precision between the tracks of one clip, for the fewest bits that keep its poses within a limit.
//
// Each track has a ladder of bounds, and each level gives other bits and other errors. Tracks take turns to move to the
// level that suits the rest best. That shares the budget by real cost and real reach, and also finds the codings whose
// errors happen to cancel where the pose is worst.
#pragma once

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
          own(tracks.size()) {}

    std::size_t clip;
    SampleTimes times;
    std::vector<TrackCandidate*> tracks;  // By sampler; null where it is not coded.
    std::vector<bool> own;  // By sampler: whether the search may change the track. The others are fitted already.
};

// Each own track starts at its bound. Returns whether posing the result shows it within the limit.
bool search_clip(const BudgetScene& budget, const ClipJob& job, double limit, int sweeps);

// The exact pose error of the tracks as they are fitted, as the report will measure it, if that is above `floor`.
// Otherwise it is `floor`, which is quicker to show.
ErrorStats clip_pose_error(const BudgetScene& budget, const ClipJob& job, double floor);

}  // namespace cubewarp
