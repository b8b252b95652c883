// Chooses the grids of the positions and their morph targets. Geometries that touch get the same values where they do.
#pragma once

#include "encoder/codec/meshes/source_part.hpp"
#include "encoder/kinds/meshes/allowance.hpp"
#include "encoder/kinds/meshes/shared_places.hpp"

namespace cubewarp {

// By geometry.
std::vector<meshes::SourceArray> round_positions(const Scene& scene, std::span<const Geometry> geometries,
                                                 std::span<const Allowance> allowances, const SharedPlaces& shared);

// By geometry: the error that its morph targets are rounded for, which is the least of all that touch it.
std::vector<double> offset_bounds(std::span<const Geometry> geometries, std::span<const Allowance> allowances,
                                  const SharedPlaces& shared);

}  // namespace cubewarp
