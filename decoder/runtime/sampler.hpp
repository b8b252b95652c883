// Samples a whole pose, in SIMD across joints.
#pragma once

#include <cubewarp/runtime.hpp>

#include "decoder/runtime/packed_clip.hpp"

namespace cubewarp::runtime {

// There must be a moment for each of the clip's timelines; any values will do. The pose must start at rest, and only
// the clips of one library may write to it.
void sample_clip(const PackedClip& clip, double seconds, Moment* moments, float* pose);

}  // namespace cubewarp::runtime
