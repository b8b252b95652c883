// Fits a grid to a track so that its fixed-length codes are as short, or as exact, as they can be.
#pragma once

#include <optional>
#include <span>

#include "encoder/codec/coded_track.hpp"

namespace cubewarp {

// The shortest codes that meet the goal, or nothing if 48 bits cannot. Keys must have unit length.
std::optional<CodedTrack> fit_to_error(std::span<const Quat> keys, const TrackGoal& goal);

// The finest grid whose codes fit in `bits`; the goal's error is ignored. Only a run of half turns can fail.
std::optional<CodedTrack> fit_to_bits(std::span<const Quat> keys, unsigned bits, TrackGoal goal);

}  // namespace cubewarp
