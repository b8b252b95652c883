// A file's distinct runs of rotations, each with what it must meet and how it is coded so far.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "encoder/budget/candidate.hpp"
#include "encoder/kinds/rotations/fit_target.hpp"

namespace cubewarp {

struct RotationTrack final : TrackCandidate {
    const Scene* scene = nullptr;
    std::vector<const Target*> targets;
    Target merged;             // The first, with the uses of all.
    std::size_t off_unit = 0;  // This and the next are as in Keys.
    std::string obstacle;
    double range_degrees = 0;  // How far the keys stray from `anchor`, or something large as soon as that is clear.
    Quat anchor{};             // The first key, or the identity if that is among them.

    Demand demand;
    double ceiling_degrees = 0;  // The coarsest bound that a pose budget may give it.
    std::optional<CodedTrack> coded;
    bool constant = false;  // Then `coded` repeats one code, and may be shared with other tracks.

    // Reading is quick beside fitting, and a kept copy of every track would be the encoder's largest use of memory.
    std::vector<Quat> read() const { return read_keys(*scene, merged).values; }

    // Sets `coded` and `constant`.
    void fit_to_demand();

    void fit(double bound_degrees) override;
    double bound() const override { return demand.bound_degrees; }
    double ceiling() const override { return ceiling_degrees; }
    bool is_coded() const override { return coded.has_value(); }
    double bits() const override;
    DecodedKeys decoded() const override;
};

std::vector<RotationTrack> gather_tracks(const Scene& scene, std::span<const Target> targets, const Workers& workers);

// Where the code of another constant track is near enough, takes that one, so that they are stored once.
void share_constants(std::span<RotationTrack> tracks);

}  // namespace cubewarp
