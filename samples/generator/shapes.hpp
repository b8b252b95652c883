// Surfaces with exact normals and tangents.
#pragma once

#include <cstddef>
#include <functional>

#include "samples/generator/builder.hpp"

namespace cubewarp::samples {

// The tangent points the way that u grows. With v growing down a texture, a right-handed frame has the normal facing
// a viewer who sees u grow to the right.
struct SurfacePoint {
    Vec3 position, normal, tangent;
    double handedness = 1;
};

// Appends a grid of quads over u and v from 0 to 1, and returns the index of its first vertex.
std::size_t add_surface(Geometry& geometry, std::size_t columns, std::size_t rows,
                        const std::function<SurfacePoint(double u, double v)>& surface);

// Upright, between two heights on a vertical axis through `centre`. It is a sphere if `half_length` is zero.
std::size_t add_capsule(Geometry& geometry, const Vec3& centre, double half_length, double radius,
                        std::size_t columns = 16);

// The normal and tangent of each of a box's faces.
extern const std::array<std::array<Vec3, 2>, 6> box_faces;

void add_box(Geometry& geometry, const Vec3& centre, const Vec3& half_size);

// From the origin up +Y.
void add_cone(Geometry& geometry, double radius, double height);

}  // namespace cubewarp::samples
