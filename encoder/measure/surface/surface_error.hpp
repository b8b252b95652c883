// How far what two files draw lies apart, with each posed by its own meshes, skins and bind matrices.
//
// Another tool may have welded, reordered, merged or quantised the vertices, so none has a counterpart by index. In
// each pose, every vertex of either file needs one in the other that is near it both then and at rest. The centres of
// the triangles are matched at rest too, which finds those that are missing or joined up wrongly.
#pragma once

#include <optional>

#include "encoder/measure/match.hpp"
#include "encoder/measure/measure.hpp"

namespace cubewarp {

// Adds Topic::surface. Triangles that are narrower than `tolerance` may be missing. Throws if a mesh cannot be read.
// SPZ splats count by their stated boxes, so the caller must know that both files have the same ones.
void measure_surface(const Scene& source, const Scene& result, const Match& match, double tolerance,
                     const Workers& workers, Measurements& measurements);

// The first mesh that is not the same in both, by its vertices, skins and bind matrices. Flipbooks do not count.
std::optional<Place> first_changed_mesh(const Scene& source, const Scene& result, const Match& match);

}  // namespace cubewarp
