// How far the parts of a scene can ever reach, whichever clip plays.
#pragma once

#include <algorithm>
#include <array>
#include <limits>
#include <span>
#include <vector>

#include "decoder/math/box.hpp"
#include "decoder/scene/scene.hpp"

namespace cubewarp {

// The points that lie furthest along each axis and each diagonal, each once.
std::vector<Vec3> outermost(std::span<const Vec3> points);

// How far each morph target moves a vertex at a weight of 1.
std::vector<double> target_reaches(const Scene& scene, const Primitive& primitive);

// The most that a node's targets add up to, at rest or in any clip, if each reaches this far.
double largest_morph(const Scene& scene, std::size_t node, std::span<const double> reaches);

// A box around a primitive's vertices, however its node morphs them.
std::array<Vec3, 8> bounding_corners(const Scene& scene, std::size_t node, const Primitive& primitive);

// The same around all the primitives of a node that has a mesh.
std::array<Vec3, 8> bounding_corners(const Scene& scene, std::size_t node);

// By node: the longest that its translation gets, and the largest part of its scale.
std::vector<double> largest_offsets(const Scene& scene);
std::vector<double> largest_factors(const Scene& scene);

// By node: the most that it and its ancestors together magnify anything.
std::vector<double> largest_scales(const Scene& scene);

// Of the box around all vertices at rest, or around the nodes of a model that has none.
double model_diagonal(const Scene& scene);

// By node: the same for the character or moving part that it belongs to, and 0 for a node that nothing moves. A part is
// a topmost node that a clip moves, with all below it and all that shares a skin with those. One of no size, such as a
// camera, takes the model's.
std::vector<double> part_diagonals(const Scene& scene);

// The least of those that these clips move. It is 1 if they move none, since any size then serves.
double smallest_part_diagonal(const Scene& scene, std::span<const Clip> clips);

}  // namespace cubewarp
