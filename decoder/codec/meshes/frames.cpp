#include "decoder/codec/meshes/frames.hpp"

#include "decoder/codec/meshes/turns.hpp"

namespace cubewarp::meshes {
namespace {

// It is the vertex itself if there is none.
std::uint32_t vertex_like(const Surface& surface, std::uint32_t vertex, unsigned kind) {
    return kind == like_next ? surface.vertices[vertex].next : surface.vertices[vertex].previous;
}

}  // namespace

bool build_normal(const Workspace& workspace, const ArrayHeader& array, std::uint32_t vertex, const Numbers& code,
                  Direction& normal) {
    const Surface& surface = workspace.surface;
    const unsigned kind = code[3];
    if (kind == like_next || kind == like_previous) {
        const std::uint32_t other = vertex_like(surface, vertex, kind);
        if (other == vertex) return false;
        normal = workspace.normals[other];
    } else if (kind == like_mirror_image) {
        const std::uint32_t corner = workspace.guesses[surface.vertices[vertex].point].image_corner;
        if (corner == nothing || surface.corner_vertices[corner] >= vertex) return false;
        normal = workspace.normals[surface.corner_vertices[corner]];
        normal[array.axis] = -normal[array.axis];
    } else if (kind == outright) {
        normal = direction_of(code);
    } else {
        normal = swung(unit(workspace.sums[vertex].direction), signed_of(code[0]), signed_of(code[1]), array.step);
    }
    return kind < first_near_swing + near_swings.size();
}

bool build_unturned_tangent(const Workspace& workspace, std::uint32_t vertex, const Numbers& code, FaceSum& tangent) {
    const unsigned kind = code[3] % other_hand;
    if (kind == outright) {
        tangent.direction = direction_of(code);
    } else {
        const std::uint32_t other = vertex_like(workspace.surface, vertex, kind);
        if (other == vertex) return false;
        tangent = workspace.sums[other];
        if (code[3] >= other_hand) tangent.tally = -tangent.tally;
    }
    tangent.direction = unit(without_part_along(tangent.direction, workspace.normals[vertex]));
    return true;
}

bool build_tangent(const Workspace& workspace, const ArrayHeader& array, std::uint32_t vertex, const Numbers& code,
                   FaceSum& tangent) {
    const FaceSum sum = workspace.sums[vertex];
    tangent.tally = (sum.tally >= 0) == (code[3] < other_hand) ? 1.0F : -1.0F;
    const unsigned kind = code[3] % other_hand;
    if (kind == like_next || kind == like_previous || kind == outright)
        return build_unturned_tangent(workspace, vertex, code, tangent);
    const Direction& normal = workspace.normals[vertex];
    Direction start = unit(without_part_along(sum.direction, normal));
    if (kind == reversed) start = {-start[0], -start[1], -start[2]};
    tangent.direction = rolled(start, normal, signed_of(code[0]), array.step);
    return true;
}

}  // namespace cubewarp::meshes
