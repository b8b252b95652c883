// Samples a whole pose, in SIMD across joints.
#pragma once

#include "decoder/runtime/packed_clip.hpp"

namespace cubewarp::runtime {

// Writes what the clip moves or holds away from rest, and leaves all else as it is. There must be at least one hint,
// and any values will do. With one for each timeline, forward play never searches.
void sample_clip(const PackedClip& clip, double seconds, std::span<std::uint32_t> hints, float* pose);

}  // namespace cubewarp::runtime
