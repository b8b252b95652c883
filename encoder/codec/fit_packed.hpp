// Fits a grid to a track so that its fixed-length codes are as short, or as exact, as they can be.
#pragma once

#include <optional>
#include <span>

#include "encoder/codec/coded_track.hpp"

namespace cubewarp {

// The search measures in floats, which blurs an angle by about this much.
constexpr double search_blur_degrees = 5e-5;

// The most that the nearest code of this width can miss any rotation by.
double whole_cube_degrees(unsigned bits, Signs signs);

// The shortest codes that meet the goal, or nothing if 48 bits cannot. Keys must have unit length.
std::optional<CodedTrack> fit_to_error(std::span<const Quat> keys, const TrackGoal& goal);

// The finest grid whose codes fit in `bits`; the goal's error is ignored. Only a run of half turns can fail.
std::optional<CodedTrack> fit_to_bits(std::span<const Quat> keys, unsigned bits, TrackGoal goal);

}  // namespace cubewarp
