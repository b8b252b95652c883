// Compares meshes whose vertices have been welded or reordered: their faces, and every attribute that does not move a
// vertex. mesh_slack.hpp has those that do.
#pragma once

#include "encoder/measure/mesh/vertex_maps.hpp"
#include "encoder/measure/plan.hpp"

namespace cubewarp {

// Whether both files have each mapped primitive, with the same attributes, and with all the vertices that its map
// names.
bool maps_fit(const Scene& source, const Scene& result, const VertexMaps& maps);

// The maps must fit.
void plan_meshes(const Scene& source, const Scene& result, const VertexMaps& maps, MeasuringPlan& plan);

// All of that but the faces. Then a map may give a vertex several partners.
void plan_vertices(const Scene& source, const Scene& result, const VertexMaps& maps, MeasuringPlan& plan);

}  // namespace cubewarp
