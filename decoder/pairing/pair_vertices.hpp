// Finds which vertices of a primitive stand for which of its source's, after a tool has rounded, welded or reordered
// them.
//
// Rounding takes a position to the nearest on a grid, so the result's nearest position is where it went. That alone
// cannot choose between the twins along a seam, so it is faces that are paired, by the places of their corners. Where
// faces coincide, their other attributes decide. And since every face must find a partner, a pairing is its own proof.
#pragma once

#include <optional>
#include <utility>
#include <vector>

#include "decoder/pairing/likeness.hpp"

namespace cubewarp {

struct VertexPairing {
    // The source's vertex and the result's, sorted. Either may be in several pairs, or in none if no face has it.
    std::vector<std::pair<std::uint32_t, std::uint32_t>> pairs;
    bool has_all_faces = true;  // If not, some were dropped or added that repeat another or have next to no width.
};

// Both must have positions, in the same space. `size` is the diagonal of the source's mesh. There is no pairing if
// they do not draw the same faces, or if thousands of faces coincide, which would take quadratic time.
std::optional<VertexPairing> pair_vertices(const PrimitiveOf& source, const PrimitiveOf& result, double size);

// Of the box around a mesh's finite positions, or 0.
double size_of_mesh(const Scene& scene, std::size_t mesh);

}  // namespace cubewarp
