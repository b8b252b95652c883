// Quantises tangent frames for the stream layout.
#pragma once

#include <optional>

#include "encoder/codec/fit_frames.hpp"

namespace cubewarp {

// On the coarsest lattice that can keep every normal and tangent within the limit, the cheapest digits that do.
std::optional<CodedTrack> fit_scattered_frames(const FrameSet& frames, double max_error_degrees);

}  // namespace cubewarp
