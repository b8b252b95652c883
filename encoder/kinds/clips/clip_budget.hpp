// One budget for all the channels of a clip: rotations, translations, scales and morph weights.
#pragma once

#include <span>
#include <vector>

#include "encoder/budget/budget_scene.hpp"
#include "encoder/kinds/clips/clip_tracks.hpp"

namespace cubewarp {

// Small files can afford a longer search than large ones.
struct ClipEffort {
    int search_sweeps, steering_sweeps;

    static ClipEffort for_clip(std::size_t keys_in_file, std::size_t longest_track);
};

class ClipBudget {
  public:
    ClipBudget(const Scene& scene, const PoseRules& rules);

    // Fits every track, so that no pose strays further than `limit` in the units of the rules. It cannot fail, since
    // a track can always stay exact. It may run for many clips at once.
    void fit(std::size_t clip, ClipTracks& tracks, double limit, ClipEffort effort) const;

  private:
    double ceiling_of(const ClipTrack& track, double limit) const;

    BudgetScene budget_;
    std::vector<double> levers_;        // By node: the most that one unit of its translation can be.
    std::vector<bool> moves_flipbook_;  // By node: whether it has one, or carries one.
};

}  // namespace cubewarp
