#include "decoder/math/frame.hpp"

namespace cubewarp {
namespace {

bool normalise(Vec3& v, double shortest) {
    const double size = length(v);
    if (!(size > shortest) || !std::isfinite(size)) return false;
    v = scaled(v, 1 / size);
    return true;
}

// Crossing with a coordinate axis keeps an axis-aligned frame on the axes.
Vec3 any_perpendicular(const Vec3& unit) {
    Vec3 v = cross(std::abs(unit[1]) < 0.8 ? Vec3{0, 1, 0} : Vec3{0, 0, 1}, unit);
    normalise(v, 0);
    return v;
}

}  // namespace

SourceFrame orthonormal_frame(const std::array<float, 3>& normal, const std::array<float, 4>& tangent) {
    SourceFrame frame{{normal[0], normal[1], normal[2]}, {tangent[0], tangent[1], tangent[2]}, tangent[3] < 0};
    frame.has_handedness = std::abs(tangent[3]) > 0;
    frame.has_tangent = normalise(frame.tangent, 0);
    frame.has_normal = normalise(frame.normal, 0);
    if (!frame.has_normal) frame.normal = frame.has_tangent ? any_perpendicular(frame.tangent) : Vec3{0, 0, 1};

    if (frame.has_tangent) {
        const double lean = dot(frame.normal, frame.tangent);
        frame.skewed = std::abs(lean) > skew_limit_degrees / degrees_per_radian;
        add_scaled(frame.tangent, frame.normal, -lean);
        frame.has_tangent = normalise(frame.tangent, 1e-4);
    }
    if (!frame.has_tangent) frame.tangent = any_perpendicular(frame.normal);
    return frame;
}

}  // namespace cubewarp
