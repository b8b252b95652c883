// A file's distinct runs of rotations. Targets that hold the same keys are one track, and are coded once.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "encoder/kinds/rotations/fit_target.hpp"
#include "encoder/kinds/rotations/keys.hpp"
#include "encoder/support/workers.hpp"

namespace cubewarp {

struct Track {
    std::vector<const Target*> targets;
    Target merged;  // The first, with the uses of all.
    std::size_t key_count = 0;
    std::size_t off_unit = 0;  // This and the next are as in Keys.
    std::string obstacle;
    double range_degrees = 0;  // How far the keys stray from `anchor`, or something large as soon as that is clear.
    Quat anchor{};             // The first key, or the identity if that is among them.

    Demand demand;
    double ceiling_degrees = 0;  // The coarsest bound that a pose budget may give it.
    std::optional<CodedTrack> coded;
    bool constant = false;  // Then `coded` repeats one code, and may be shared with other tracks.

    // Reading is quick beside fitting, and a kept copy of every track would be the encoder's largest use of memory.
    std::vector<Quat> read(const Scene& scene) const { return read_keys(scene, merged).values; }
};

std::vector<Track> gather_tracks(const Scene& scene, std::span<const Target> targets, const Workers& workers);

// Sets `coded` and `constant` to meet the track's demand.
void fit_track(const Scene& scene, Track& track);

// Where the code of another constant track is near enough, takes that one, so that they are stored once.
void share_constants(std::span<Track> tracks);

}  // namespace cubewarp
