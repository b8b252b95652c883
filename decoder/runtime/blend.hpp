// Blends poses, in SIMD across joints.
#pragma once

#include <cubewarp/runtime.hpp>

#include "decoder/runtime/pose_layout.hpp"

namespace cubewarp::runtime {

// The floats behind the public classes, for the kernels.
struct Contents {
    static const float* of(const LocalPose& pose) { return pose.values_.data(); }
    // It has room for a vector to be loaded at any joint.
    static const float* of(const JointMask& mask) { return mask.weights_.data(); }
};

// Writes all of `pose`, which is apart from the layers' and the rest.
void blend_poses(const PoseLayout& layout, std::span<const Layer> layers, const float* rest, float* pose);

}  // namespace cubewarp::runtime
