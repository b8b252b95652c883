// The peer of our sampler: the same code, over ozz-animation's 48-bit key. That key holds which component is the
// largest, its sign, and the other three in 15 bits each.
#pragma once

#include <cubewarp/runtime.hpp>

#include "decoder/runtime/packed_clip.hpp"

namespace cubewarp {

// The clip's rotations must be floats, on shared rows, with no cubic keys.
runtime::PackedClip to_smallest_three(runtime::PackedClip clip);

void sample_smallest_three(const runtime::PackedClip& clip, double seconds, runtime::Moment* moments, float* pose);

// The same again over the floats that `to_smallest_three` takes, trusted to be of unit length.
void sample_unit_floats(const runtime::PackedClip& clip, double seconds, runtime::Moment* moments, float* pose);

}  // namespace cubewarp
