// Finds the primitives that can be coded, what each must keep of its order, and which share their vertices.
#pragma once

#include "decoder/codec/meshes/format.hpp"
#include "encoder/kinds/kind.hpp"

namespace cubewarp {

// Some vertices with their faces, which become one part of a payload.
struct Geometry {
    // A run of the indices, with the primitives that draw it.
    struct Faces {
        std::vector<PrimitiveId> primitives;
        std::size_t first = 0, count = 0;  // With no count, they get no indices.
    };

    const Primitive* primitive = nullptr;  // Any one of them. They have the same attributes.
    std::vector<Faces> faces;              // More than one only where the vertices keep their order.
    meshes::Shape shape = meshes::Shape::triangles;
    meshes::Order order = meshes::Order::free;
    std::vector<std::uint32_t> vertices;  // Those of the source that it has.
    std::vector<std::uint32_t> indices;   // Into those.

    bool is_flipbook = false;     // Its targets are another kind's, and what they build on stays exact.
    bool keeps_weights = false;   // An unknown extension could notice if they changed.
    double uv_magnification = 1;  // The most that a texture transform scales its UVs up.
    std::size_t tangent_uv_set = 0;

    template <class Visit>
    void for_each_primitive(Visit visit) const {
        for (const Faces& run : faces) std::ranges::for_each(run.primitives, visit);
    }

    // An attribute's floats at its vertices.
    std::vector<float> read(const Accessor& accessor) const;
};

struct Geometries {
    std::vector<Geometry> coded;
    std::vector<const Primitive*> passed;  // Those that stay as they are.
};

// It adds the reasons for what it passes, and for each order that it keeps unasked.
Geometries find_geometries(const Source& source, bool keeps_vertex_order, Coded& coded);

}  // namespace cubewarp
