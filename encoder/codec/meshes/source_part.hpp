// What write_meshes() takes: vertices whose values are already rounded to whole numbers, apart from their directions.
#pragma once

#include <vector>

#include "decoder/codec/meshes/workspace.hpp"

namespace cubewarp::meshes {

// In the order that they are coded. The first three belong to points.
enum class Role : std::uint8_t {
    position,
    position_offset,  // Of a morph target.
    skin,             // Influences, as skin.hpp has them. It decodes to two arrays: the joints, then the weights.
    uv,
    other,
    normal,   // A unit vector's three floats,
    tangent,  // and here a fourth number, which is 1 if the frame is left-handed.
};

// The fourth number of a position or a normal. A higher one means that it must decode to exact[that - first_exact].
constexpr std::uint32_t is_unshared = 0;
constexpr std::uint32_t is_shared = 1;  // Another part has this normal here too, so it must not depend on any face.
constexpr std::uint32_t first_exact = 2;

struct SourceArray {
    Role role = Role::other;
    Storage storage = Storage::words;  // For a skin, that of its weights.
    unsigned width = 4;
    std::vector<Numbers> values = {};  // By vertex, with zeros after its width.

    float step = 0;                       // For lengths.
    std::uint32_t total = 0, factor = 1;  // For a skin.
    bool has_wide_joints = false;         // Its joints are shorts even if bytes would do.
    bool guides_tangents = false;         // For UVs.
    double bound = 0;                     // For directions, in radians. A tangent's is above its normal's.
    double shared_bound = 0;              // For normals: no more than the bound, and the same in every part.
    std::vector<Direction> exact = {};

    friend bool operator==(const SourceArray&, const SourceArray&) = default;
};

struct SourcePart {
    Shape shape = Shape::triangles;
    Order order = Order::free;  // Below Order::vertices, equal vertices are welded, and those of no face are dropped.
    bool has_indices = true;    // Whether the result has. If not, its order is Order::vertices.
    std::vector<std::uint32_t> indices;  // Empty for points that are in no order or in their own.
    // In the order of their roles. The first is the only position, and a tangent comes with a normal.
    std::vector<SourceArray> arrays;

    std::size_t vertex_count() const { return arrays.front().values.size(); }

    friend bool operator==(const SourcePart&, const SourcePart&) = default;
};

inline Direction direction_in(const Numbers& value) {
    return {std::bit_cast<float>(value[0]), std::bit_cast<float>(value[1]), std::bit_cast<float>(value[2])};
}

// Adding zero makes the two zeros one, so that equal directions have equal bits.
inline Numbers numbers_of(const Direction& v, std::uint32_t fourth) {
    return {std::bit_cast<std::uint32_t>(v[0] + 0.0F), std::bit_cast<std::uint32_t>(v[1] + 0.0F),
            std::bit_cast<std::uint32_t>(v[2] + 0.0F), fourth};
}

}  // namespace cubewarp::meshes
