#include "decoder/codec/meshes/frames.hpp"

#include "decoder/codec/meshes/turns.hpp"

namespace cubewarp::meshes {
namespace {

std::int32_t signed_of(std::uint32_t number) {
    return static_cast<std::int32_t>(number);
}

std::uint32_t vertex_like(const Surface& surface, std::uint32_t vertex, unsigned kind) {
    const Beside beside = earlier_beside(surface, vertex);
    return kind == like_next ? beside.next : beside.previous;
}

}  // namespace

bool build_normal(const Workspace& workspace, const ArrayHeader& array, std::uint32_t vertex, const Numbers& code,
                  Direction& normal) {
    const Surface& surface = workspace.surface;
    const unsigned kind = code[3];
    if (kind == outright) {
        normal = direction_of(code);
    } else if (kind == like_next || kind == like_previous) {
        const std::uint32_t other = vertex_like(surface, vertex, kind);
        if (other == nothing) return false;
        normal = workspace.normals[other];
    } else if (kind == like_mirror_image) {
        const std::uint32_t corner = workspace.guesses[surface.vertices[vertex].point].image_corner;
        if (corner == nothing || surface.corner_vertices[corner] >= vertex) return false;
        normal = workspace.normals[surface.corner_vertices[corner]];
        normal[array.axis] = -normal[array.axis];
    } else {
        if (kind >= first_near_swing + near_swings.size()) return false;
        normal = unit(workspace.sums[vertex].direction);
        if (kind == turned) normal = swung(normal, signed_of(code[0]), signed_of(code[1]), array.step);
        if (kind >= first_near_swing) {
            const auto [along, rows] = near_swings[kind - first_near_swing];
            normal = swung(normal, along, rows, array.step);
        }
    }
    return true;
}

bool build_tangent(const Workspace& workspace, const ArrayHeader& array, std::uint32_t vertex, const Numbers& code,
                   FaceSum& tangent) {
    const unsigned kind = code[3] % other_hand;
    FaceSum start = workspace.sums[vertex];
    if (kind == like_next || kind == like_previous) {
        const std::uint32_t other = vertex_like(workspace.surface, vertex, kind);
        if (other == nothing) return false;
        start = workspace.sums[other];
    }
    if (kind == outright) start.direction = direction_of(code);

    const Direction& normal = workspace.normals[vertex];
    Direction direction = unit(without_part_along(start.direction, normal));
    if (kind == reversed) direction = {-direction[0], -direction[1], -direction[2]};
    if (kind == turned || kind == reversed) direction = rolled(direction, normal, signed_of(code[0]), array.step);
    if (kind == rolled_up || kind == rolled_down)
        direction = rolled(direction, normal, kind == rolled_up ? 1 : -1, array.step);
    tangent = {direction, (start.handedness >= 0) == (code[3] < other_hand) ? 1 : -1};
    return true;
}

}  // namespace cubewarp::meshes
