// The normal is kept, and the tangent loses its part along it. Whichever is missing is made up to suit the other.
#include "decoder/math/frame.hpp"

namespace cubewarp {
namespace {

// What is left of a unit tangent beside the normal. With less, a float's rounding would decide its direction.
constexpr double least_tangent_sine = 1e-4;

// Returns false, and leaves the vector as it is, if it is too short or not finite.
bool normalise(Vec3& v, double shortest) {
    const double size = length(v);
    if (!(size > shortest) || !std::isfinite(size)) return false;
    v = scaled(v, 1 / size);
    return true;
}

// Crossing with a coordinate axis keeps an axis-aligned frame on the axes.
Vec3 any_perpendicular(const Vec3& unit) {
    // A vector that is this near y is far from z, so either way the product is at least 0.6 long.
    constexpr double near_axis = 0.8;
    Vec3 v = cross(std::abs(unit[1]) < near_axis ? Vec3{0, 1, 0} : Vec3{0, 0, 1}, unit);
    normalise(v, 0);
    return v;
}

}  // namespace

SourceFrame orthonormal_frame(const Float3& normal, const std::array<float, 4>& tangent) {
    SourceFrame frame{{normal[0], normal[1], normal[2]}, {tangent[0], tangent[1], tangent[2]}, tangent[3] < 0};
    frame.has_handedness = std::abs(tangent[3]) > 0;
    frame.has_tangent = normalise(frame.tangent, 0);
    frame.has_normal = normalise(frame.normal, 0);
    if (!frame.has_normal) frame.normal = frame.has_tangent ? any_perpendicular(frame.tangent) : Vec3{0, 0, 1};

    if (frame.has_tangent) {
        const double lean = dot(frame.normal, frame.tangent);
        frame.skewed = std::abs(lean) > skew_limit_degrees / degrees_per_radian;
        add_scaled(frame.tangent, frame.normal, -lean);
        frame.has_tangent = normalise(frame.tangent, least_tangent_sine);
    }
    if (!frame.has_tangent) frame.tangent = any_perpendicular(frame.normal);
    return frame;
}

}  // namespace cubewarp
