// Quantises tangent frames.
#pragma once

#include <optional>
#include <span>
#include <vector>

#include "decoder/math/angles.hpp"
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

// The fewest bytes that keep every normal and tangent within the limit, or nothing if 48-bit codes cannot.
// If all the frames are axis-aligned, they come back exactly.
std::optional<CodedTrack> fit_frames_to_error(const FrameSet& frames, double max_error_degrees, Layout layout);

// Aims just under a limit on frame_miss(), which miss_of() has rounded to a float.
constexpr double frame_miss_margin = 1 - 1e-6;

// The larger miss (see miss_of) of a frame's normal and its tangent. A turn about either leaves that one in place.
// Lengths and signs do not matter.
inline double frame_miss(const Vec4& a, const Vec4& b) {
    const Vec4 turn = scalar::multiply(conjugate(a), b);
    return (turn[1] * turn[1] + std::max(turn[0] * turn[0], turn[2] * turn[2])) / dot(turn, turn);
}

}  // namespace cubewarp
