// Reads a geometry's attributes as the arrays of a part, each in the form that suits what it means.
#pragma once

#include "encoder/codec/meshes/source_part.hpp"
#include "encoder/kinds/frame_repairs.hpp"
#include "encoder/kinds/meshes/geometry.hpp"
#include "encoder/kinds/meshes/meshes.hpp"

namespace cubewarp {

// A part that is ready to be written, and what each of its arrays is for.
struct Draft {
    struct Use {
        const Attribute* attribute;
        Component component;  // Joints may turn out to fit bytes.
        bool normalized;
    };

    meshes::SourcePart part;
    std::vector<Use> uses;  // In the order of the decoded arrays, after the indices.
    FrameRepairs repairs;
};

// What had to be decided for all geometries together.
struct RoundedPoints {
    meshes::SourceArray positions;
    std::vector<meshes::SourceArray> skins;
    double offset_bound = 0;
};

Draft draft_part(const Scene& scene, const Geometry& geometry, RoundedPoints points, const MeshGoal& goal);

}  // namespace cubewarp
