// Quantises tangent frames.
#pragma once

#include <optional>
#include <span>
#include <vector>

#include "encoder/codec/angles.hpp"
#include "encoder/codec/coded_track.hpp"

namespace cubewarp {

// Each rotation takes +X to a vertex's tangent and +Z to its normal.
struct FrameSet {
    std::vector<Quat> rotations;
    std::vector<bool> left_handed;
};

// The rotation of a frame whose normal and tangent are perpendicular unit vectors.
Quat frame_rotation(const Vec3& normal, const Vec3& tangent);

// Codes of `bits` bits on whichever of the centred, odd and end-inclusive grids measures best for these frames.
CodedTrack fit_frames_to_bits(const FrameSet& frames, unsigned bits);

}  // namespace cubewarp
