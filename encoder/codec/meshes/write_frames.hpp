// Writes normals or tangents: as turns from what the faces predict, or, where that is dearer, as points on a cube.
#pragma once

#include "encoder/codec/meshes/source_part.hpp"
#include "encoder/codec/meshes/symbol_writer.hpp"

namespace cubewarp::meshes {

struct FrameTask {
    const SourceArray& source;
    std::span<const Numbers> values;  // By coded vertex.
    bool is_part_mirrored;
    bool has_guide_uvs;
    double normal_bound;            // For tangents: how far their normals may have moved.
    std::span<float> normal_gains;  // By coded vertex. Normals leave them here for their tangents.
};

// Fills in the header's method, traits and step. Normals are left in the workspace as a decoder will have them.
void write_frames(SymbolWriter& writer, Workspace& workspace, const FrameTask& task, ArrayHeader& array);

}  // namespace cubewarp::meshes
