#include "decoder/scene/triangles.hpp"

#include <cstring>
#include <numeric>

namespace cubewarp {

std::vector<std::uint32_t> read_indices(const Scene& scene, const Primitive& primitive) {
    if (primitive.indices == none) {
        std::vector<std::uint32_t> indices(primitive.position == none ? 0 : scene.accessors[primitive.position].count);
        std::iota(indices.begin(), indices.end(), 0);
        return indices;
    }
    const Accessor& accessor = scene.accessors[primitive.indices];
    const std::size_t stride = accessor.dense.element_size;
    std::vector<std::uint8_t> bytes(accessor.count * stride);
    accessor.read_bytes(0, bytes);
    std::vector<std::uint32_t> indices(accessor.count);
    for (std::size_t i = 0; i < indices.size(); ++i)
        std::memcpy(&indices[i], &bytes[i * stride], component_size(accessor.component));
    return indices;
}

std::vector<Triangle> list_triangles(Primitive::Topology topology, std::span<const std::uint32_t> indices) {
    std::vector<Triangle> triangles;
    if (topology < Primitive::triangles) return triangles;
    for (std::size_t i = 0; i + 2 < indices.size(); i += topology == Primitive::triangles ? 3 : 1) {
        Triangle& triangle = triangles.emplace_back(Triangle{indices[i], indices[i + 1], indices[i + 2]});
        if (topology == Primitive::triangle_fan) triangle = {indices[i + 1], indices[i + 2], indices[0]};
        if (topology == Primitive::triangle_strip && i % 2 == 1) std::swap(triangle[1], triangle[2]);
    }
    return triangles;
}

}  // namespace cubewarp
