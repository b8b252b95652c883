// A file's distinct runs of rotations. Targets that hold the same keys are one track, and are coded once.
#pragma once

#include <optional>
#include <span>
#include <vector>

#include "encoder/quantise/fit_target.hpp"
#include "encoder/quantise/keys.hpp"
#include "encoder/workers.hpp"

namespace cubewarp {

struct Track {
    std::vector<const Target*> targets;
    Target merged;  // The first, with the uses of all.
    Keys keys;
    double spread_degrees = 0;  // How far the keys stray from `anchor`, or something large as soon as that is clear.
    Quat anchor{};              // The first key, or the identity if that is among them.

    Demand demand;
    double ceiling_degrees = 0;  // The coarsest bound that a pose budget may give it.
    std::optional<CodedTrack> coded;
    bool constant = false;  // Then `coded` repeats one code, and may be shared with other tracks.
};

std::vector<Track> gather_tracks(const Scene& scene, std::span<const Target> targets, const Workers& workers);

// Sets `coded` and `constant` to meet the track's demand.
void fit_track(const Scene& scene, Track& track);

// Where the code of another constant track is near enough, takes that one, so that they are stored once.
void share_constants(std::span<Track> tracks);

}  // namespace cubewarp
