// Whole meshes, for `pack`: their faces and every attribute.
#pragma once

#include "encoder/kinds/kind.hpp"

namespace cubewarp {

constexpr double colour_error = 1.0 / 255;

struct MeshGoal {
    std::vector<double> tolerances;  // By node, in scene units: for its mesh and its clips together.
    Limit unplaced_tolerance;        // For a mesh that no node has.
    Limit position;                  // In both, a percentage is of the mesh's own diagonal.
    double normal_degrees = 0, uv_error = 0;
    bool keeps_vertex_order = false;
};

// It meets any goal, since whatever cannot be rounded finely enough stays exact.
std::unique_ptr<DataKind> mesh_kind(MeshGoal goal);

}  // namespace cubewarp
