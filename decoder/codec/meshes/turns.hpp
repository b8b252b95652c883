// The small turns that take a predicted normal or tangent to the real one. None needs trigonometry.
//
// Like every cube code, a turn is a point on a flat face, projected onto the sphere. Here the face is centred on the
// prediction, so the usual code is zero, and steps only get finer away from it.
#pragma once

#include <cmath>

#include "decoder/codec/meshes/workspace.hpp"

namespace cubewarp::meshes {

inline float dot(const Direction& a, const Direction& b) {
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
}

inline Direction cross(const Direction& a, const Direction& b) {
    return {a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]};
}

inline Direction blend(const Direction& a, float a_share, const Direction& b, float b_share) {
    return {a[0] * a_share + b[0] * b_share, a[1] * a_share + b[1] * b_share, a[2] * a_share + b[2] * b_share};
}

// What has next to no length becomes the z axis. Only a damaged payload asks for that.
constexpr float least_square = 0x1p-100F;

inline Direction unit(const Direction& v) {
    const float square = dot(v, v);
    if (!(square > least_square)) return {0, 0, 1};
    const float length = std::sqrt(square);
    return {v[0] / length, v[1] / length, v[2] / length};
}

// The direction of three signed numbers. They lie on the surface of a cube, though nothing depends on that.
inline Direction direction_of(const Numbers& numbers) {
    const auto part = [&](std::size_t k) { return static_cast<float>(static_cast<std::int32_t>(numbers[k])); };
    return unit({part(0), part(1), part(2)});
}

inline Direction without_part_along(const Direction& v, const Direction& normal) {
    return blend(v, 1, normal, -dot(v, normal));
}

// In radians: how far any conforming decoder's normal or tangent may be from this one's. Each is within half of it of
// the exact value.
constexpr double direction_tolerance = 0x1p-14;

// The axes of the face around a normal are square to this, and so turn smoothly except right beside it. Real normals
// crowd round the coordinate axes, and it is far from all of them.
constexpr Direction swing_pole{0.48F, 0.6F, 0.64F};

// Swings lie on a grid of triangles, which covers a plane with a quarter fewer points than squares do.
struct SwingAxes {
    explicit SwingAxes(const Direction& normal)
        : first(unit(cross(swing_pole, normal))), second(cross(normal, first)) {}

    static constexpr float row_height = 0.8660254F;
    Direction first, second;
};

inline Direction swung(const Direction& normal, std::int32_t along, std::int32_t rows, float step) {
    if (along == 0 && rows == 0) return normal;
    const SwingAxes axes(normal);
    const float x = (static_cast<float>(along) + 0.5F * static_cast<float>(rows)) * step;
    const float y = static_cast<float>(rows) * SwingAxes::row_height * step;
    return unit(blend(normal, 1, blend(axes.first, x, axes.second, y), 1));
}

// The quaternion is (1, steps * step / 2), about the normal. The tangent is a unit vector square to that.
inline Direction rolled(const Direction& tangent, const Direction& normal, std::int32_t steps, float step) {
    if (steps == 0) return tangent;
    const float half = static_cast<float>(steps) * step / 2;
    const float scale = 1 / (1 + half * half);
    return blend(tangent, (1 - half * half) * scale, cross(normal, tangent), 2 * half * scale);
}

}  // namespace cubewarp::meshes
