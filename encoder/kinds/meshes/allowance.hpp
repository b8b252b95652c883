// Shares the one tolerance out between a geometry's positions, its morph targets, its weights, and the clips.
#pragma once

#include "encoder/kinds/meshes/geometry.hpp"
#include "encoder/kinds/meshes/meshes.hpp"

namespace cubewarp {

struct Allowance {
    double position = HUGE_VAL, offset = HUGE_VAL;  // In the mesh's own units.
    std::map<std::size_t, double> weights;          // By skin that plays it, in scene units.
};

std::vector<Allowance> share_tolerance(const Scene& scene, std::span<const Geometry> geometries, const MeshGoal& goal);

}  // namespace cubewarp
