// Makes an orthonormal frame of whatever normal and tangent a file holds.
#pragma once

#include <array>

#include "decoder/math/affine.hpp"

namespace cubewarp {

// Rounding to bytes alone can lean a tangent by most of a degree.
constexpr double skew_limit_degrees = 1;

struct SourceFrame {
    Vec3 normal, tangent;
    bool left_handed = false;
    bool has_normal = true;   // If not, the normal is made up.
    bool has_tangent = true;  // Likewise: the file's was zero, not finite, or along the normal.
    bool skewed = false;      // The tangent leant towards the normal by more than the limit.
    bool has_handedness = true;

    bool repaired() const { return !has_normal || !has_tangent || skewed || !has_handedness; }
};

SourceFrame orthonormal_frame(const Float3& normal, const std::array<float, 4>& tangent);

}  // namespace cubewarp
