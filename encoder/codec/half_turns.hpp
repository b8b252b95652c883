// Keeps half turns turning the same way.
//
// A player takes the short way between two keys. When they are nearly half a turn apart their dot product is near
// zero, and the smallest error can tip it over and send the whole segment round the other side.
#pragma once

#include <span>

#include "encoder/codec/coded_track.hpp"

namespace cubewarp {

// Whether errors of this size could reverse a segment. Keys must have unit length and continuous signs.
bool has_half_turns(std::span<const Quat> keys, double max_error_degrees);

// Moves codes, within the goal's error, until no segment is reversed. Returns false if this grid cannot do it.
bool steer_half_turns(std::span<const Quat> keys, const TrackGoal& goal, CodedTrack& track);

}  // namespace cubewarp
