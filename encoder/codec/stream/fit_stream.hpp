// Fits digits to a track so that its stream is as short as it can be.
#pragma once

#include <cstddef>
#include <optional>
#include <span>

#include "encoder/codec/coded_track.hpp"

namespace cubewarp {

// Nothing if the keys are too scattered to be curves, or the goal is too fine; fit_to_error() may still meet it.
// Keys must have unit length and no half turns, and continuous signs if the goal is Signs::linear.
std::optional<CodedTrack> fit_stream(std::span<const Quat> keys, const TrackGoal& goal);

// The bits that a track takes at the start of a block. Later in one it takes up to about 20 fewer.
std::size_t stream_bits(const CodedTrack& track);

}  // namespace cubewarp
