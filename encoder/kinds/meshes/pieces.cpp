#include "encoder/kinds/meshes/pieces.hpp"

#include "decoder/math/box.hpp"
#include "decoder/scene/hierarchy.hpp"
#include "encoder/support/equal_items.hpp"

namespace cubewarp {

double mean_piece_diagonal(const Scene& scene, const Geometry& geometry) {
    if (geometry.shape != meshes::Shape::triangles) return HUGE_VAL;
    const std::vector<float> floats = geometry.read(scene.accessors[geometry.primitive->position]);
    const auto position = [&](std::size_t i) {
        return Float3{floats[3 * i] + 0.0F, floats[3 * i + 1] + 0.0F, floats[3 * i + 2] + 0.0F};
    };
    const std::vector<std::uint32_t> points = first_equals(
        geometry.vertices.size(),
        [&](std::uint32_t i) { return mix_hash(0, std::bit_cast<std::array<std::uint32_t, 3>>(position(i))); },
        [&](std::uint32_t a, std::uint32_t b) { return position(a) == position(b); });
    const std::vector<std::uint32_t>& indices = geometry.indices;
    NodeGroups groups(points.size());
    for (std::size_t corner = 0; corner < indices.size(); ++corner)
        groups.join(points[indices[corner]], points[indices[corner - corner % 3]]);

    struct Piece {
        Box box;
        double area = 0;
    };
    std::map<std::size_t, Piece> pieces;
    for (std::size_t first = 0; first < indices.size(); first += 3) {
        const auto corner = [&](std::size_t k) { return to_vec3(position(indices[first + k])); };
        Piece& piece = pieces[groups.leader_of(points[indices[first]])];
        for (std::size_t k = 0; k < 3; ++k) piece.box.add(corner(k));
        piece.area += length(cross(minus(corner(1), corner(0)), minus(corner(2), corner(0))));
    }
    double sum = 0;
    double area = 0;
    for (const auto& [leader, piece] : pieces) {
        sum += piece.area * piece.box.diagonal();
        area += piece.area;
    }
    return area > 0 ? sum / area : HUGE_VAL;
}

}  // namespace cubewarp
