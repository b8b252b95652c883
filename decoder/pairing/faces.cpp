#include "decoder/pairing/faces.hpp"

#include <algorithm>

namespace cubewarp {

Faces::Faces(const PrimitiveOf& owner) {
    const Primitive::Topology topology = owner.primitive.topology;
    const std::vector<std::uint32_t> indices = read_indices(owner.scene, owner.primitive);
    corners = topology == Primitive::points ? 1 : topology < Primitive::triangles ? 2 : 3;
    list = list_triangles(topology, indices);
    for (std::size_t i = 0; corners == 1 && i < indices.size(); ++i) list.push_back({indices[i], 0, 0});
    for (std::size_t i = 0; corners == 2 && i + 1 < indices.size(); i += topology == Primitive::lines ? 2 : 1)
        list.push_back({indices[i], indices[i + 1], 0});
    if (topology == Primitive::line_loop && indices.size() > 1) list.push_back({indices.back(), indices.front(), 0});

    const Accessor& positions = owner.positions();
    const auto is_drawn = [&](std::uint32_t vertex) {
        if (vertex >= positions.count) return false;
        const Vec3 point = to_vec3(positions.element<3>(vertex));
        return std::isfinite(dot(point, point));
    };
    std::erase_if(list,
                  [&](const Triangle& face) { return !std::ranges::all_of(std::span(face).first(corners), is_drawn); });
}

bool has_same_indices(const PrimitiveOf& source, const PrimitiveOf& result) {
    if (source.positions().count != result.positions().count) return false;
    if (source.primitive.topology == result.primitive.topology &&
        read_indices(source.scene, source.primitive) == read_indices(result.scene, result.primitive))
        return true;
    std::array both{Faces(source), Faces(result)};
    for (Faces& faces : both) {
        for (Triangle& face : faces.list) face = faces.key_of(face);
        std::ranges::sort(faces.list);
    }
    return both[0].corners == both[1].corners && both[0].list == both[1].list;
}

bool has_same_values(const Accessor& source, const Accessor& result) {
    return source.width == result.width &&
           std::ranges::equal(bytes_of(source.read<float>()), bytes_of(result.read<float>()));
}

}  // namespace cubewarp
