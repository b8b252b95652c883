// How far a result's own vertices may lie from where its skeleton would carry the source's.
//
// Poses are compared on the source's vertices, and this is added to each vertex's error. So one tolerance covers
// positions, morph targets, weights and clips together, and the clips may use whatever the meshes leave.
#pragma once

#include "encoder/measure/error_stats.hpp"
#include "encoder/measure/mesh/vertex_maps.hpp"
#include "encoder/support/workers.hpp"

namespace cubewarp {

// All is in scene units, and holds in any clip.
struct MeshSlack {
    std::vector<double> of_nodes;  // For positions and morph targets. It may be empty.
    // For weights, by skin and primitive, and then by source vertex.
    std::map<std::pair<std::size_t, PrimitiveId>, std::vector<float>> of_weights;

    ErrorStats positions;        // Of those alone, without their morph targets.
    ErrorStats position_shares;  // The same as a percentage of each mesh's diagonal.
    ErrorStats all;
};

// The skeleton is the result's. Its primitives must have the source's attributes.
MeshSlack find_mesh_slack(const Scene& source, const Scene& result, const VertexMaps& maps, const Workers& workers);

// Of the box around a mesh's own positions.
double mesh_diagonal(const Scene& scene, std::size_t mesh);

}  // namespace cubewarp
