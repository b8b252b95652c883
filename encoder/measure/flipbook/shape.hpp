// Reads a morphed mesh's vertices at given weights.
#pragma once

#include <array>
#include <cstddef>
#include <span>
#include <vector>

#include "decoder/scene/scene.hpp"

namespace cubewarp::flipbook {

struct Share {
    std::size_t target;
    double weight;

    friend bool operator==(const Share&, const Share&) = default;
};

// The morph weights that are not zero. With none, it is the base mesh.
using Blend = std::vector<Share>;

Blend blend_of(std::span<const double> weights);

// The accessors of one attribute of one primitive. Each is `none` where it is absent.
struct Morphed {
    std::size_t base = none;
    std::vector<std::size_t> targets;
};

// A mesh's primitives, with their vertices numbered end to end.
struct Shape {
    Shape() = default;
    Shape(const Scene& scene, std::size_t mesh);

    std::vector<Morphed> positions, normals;  // By primitive.
    std::vector<std::size_t> first_vertex;    // By primitive, and then the number of vertices.

    std::size_t vertex_count() const { return first_vertex.back(); }
    bool morphs_normals() const;

    // Whether every accessor can be read, as triples, one for each vertex. The readers below need that.
    bool readable(const Scene& scene) const;

    // In the mesh's own space. They throw for a value that is not finite. Absent normals are zero.
    std::vector<Float3> read_positions(const Scene& scene, const Blend& blend) const;
    std::vector<Float3> read_normals(const Scene& scene, const Blend& blend) const;
};

}  // namespace cubewarp::flipbook
