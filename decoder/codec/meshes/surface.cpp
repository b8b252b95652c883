#include "decoder/codec/meshes/surface.hpp"

#include <algorithm>

namespace cubewarp::meshes {

// NOLINTNEXTLINE(readability-make-member-function-const): a surface is the memory that it points to.
void Surface::finish() {
    for (std::uint32_t index = 0, count = vertex_count; index < count; ++index) {
        Vertex& vertex = vertices[index];
        const std::uint32_t corner = vertex.first_corner;
        if (corner == nothing || !has_triangles) {
            vertex.next = vertex.previous = index;
        } else {
            vertex.next = std::min(corner_vertices[after(corner)], index);
            vertex.previous = std::min(corner_vertices[before(corner)], index);
        }
    }
    std::fill_n(corner_points + corner_count, 3 * most_lanes, 0);
    std::fill_n(corner_vertices + corner_count, 3 * most_lanes, 0);
}

}  // namespace cubewarp::meshes
