// How large the separate pieces of a geometry are. Exporters merge many small things into one mesh.
#pragma once

#include "encoder/kinds/meshes/geometry.hpp"

namespace cubewarp {

// The mean diagonal of the pieces that its triangles join up into, by their areas. It is infinite if there are none.
double mean_piece_diagonal(const Scene& scene, const Geometry& geometry);

}  // namespace cubewarp
