#include "decoder/codec/meshes/face_sums.hpp"

#include <cmath>

#include "decoder/codec/meshes/turns.hpp"

namespace cubewarp::meshes {
namespace {

using Edge = std::array<std::int64_t, 3>;

// Cut to 31 bits, so that a sum of two products cannot overflow.
std::int64_t span_of(std::uint32_t from, std::uint32_t to) {
    return static_cast<std::int32_t>((to - from) << 1) >> 1;
}

Edge edge_between(const Numbers& from, const Numbers& to) {
    return {span_of(from[0], to[0]), span_of(from[1], to[1]), span_of(from[2], to[2])};
}

Direction to_floats(const Edge& v) {
    return {static_cast<float>(v[0]), static_cast<float>(v[1]), static_cast<float>(v[2])};
}

// The angles with this sine and each of these cosines, which may all be scaled alike, in right angles. A cubic bends
// the straight ratio to within 0.4 degrees, which is plenty for a weight. The fourth only fills a vector.
std::array<float, 4> angles_of(float sine, const std::array<float, 4>& cosines) {
    constexpr float bow = 0.46F;
    std::array<float, 4> angles;
    for (std::size_t k = 0; k < angles.size(); ++k) {
        const float t = sine / (sine + std::abs(cosines[k]));
        const float acute = t + bow * t * (1 - t) * (2 * t - 1);
        // An obtuse angle is 2 less this. No processor could predict a branch.
        angles[k] = (1 - std::copysign(1.0F, cosines[k])) + acute * std::copysign(1.0F, cosines[k]);
    }
    return angles;
}

void clear_sums(Workspace& workspace, float* bulks) {
    std::fill_n(workspace.sums, workspace.surface.vertex_count, FaceSum{});
    if (bulks != nullptr) std::fill_n(bulks, workspace.surface.vertex_count, 0.0F);
}

void add_to(Direction& sum, const Direction& v, float factor) {
    for (std::size_t k = 0; k < 3; ++k) sum[k] += v[k] * factor;
}

}  // namespace

void sum_face_normals(Workspace& workspace, Weighting weighting, float* bulks) {
    const Surface& surface = workspace.surface;
    clear_sums(workspace, bulks);
    const bool by_angle = weighting == Weighting::angle || weighting == Weighting::angle_and_area;
    const bool by_area = weighting == Weighting::area || weighting == Weighting::angle_and_area;
    for (std::uint32_t first = 0; surface.has_triangles && first < surface.corner_count; first += 3) {
        const auto position = [&](unsigned k) -> const Numbers& {
            return workspace.positions[surface.corner_points[first + k]];
        };
        const Edge a = edge_between(position(0), position(1));
        const Edge b = edge_between(position(0), position(2));
        const Direction normal =
            to_floats({a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]});
        const float area = std::sqrt(dot(normal, normal));
        if (area == 0) {
            std::fill_n(workspace.angles + first, 3, 0.0F);
            continue;
        }
        const auto whole_dot = [](const Edge& u, const Edge& v) { return u[0] * v[0] + u[1] * v[1] + u[2] * v[2]; };
        const std::int64_t across = whole_dot(a, b);
        const Direction cosines = to_floats({across, whole_dot(a, a) - across, whole_dot(b, b) - across});
        const auto angles = angles_of(area, {cosines[0], cosines[1], cosines[2], 0});
        for (unsigned k = 0; k < 3; ++k) workspace.angles[first + k] = angles[k];

        // An area is scaled down, so that the square of a sum stays finite.
        const float scale = by_area ? 0x1p-32F : 1 / area;
        for (unsigned k = 0; k < 3; ++k) {
            const std::uint32_t owner = workspace.owners[surface.corner_vertices[first + k]];
            const float weight = by_angle ? scale * angles[k] : scale;
            add_to(workspace.sums[owner].direction, normal, weight);
            if (bulks != nullptr) bulks[owner] += weight * area;
        }
    }
}

void sum_face_tangents(Workspace& workspace, float* bulks) {
    const Surface& surface = workspace.surface;
    clear_sums(workspace, bulks);
    for (std::uint32_t first = 0; surface.has_triangles && first < surface.corner_count; first += 3) {
        const auto position = [&](unsigned k) -> const Numbers& {
            return workspace.positions[surface.corner_points[first + k]];
        };
        const auto uv = [&](unsigned k) -> const Numbers& {
            return workspace.guide_uvs[surface.corner_vertices[first + k]];
        };
        const Edge a = edge_between(position(0), position(1));
        const Edge b = edge_between(position(0), position(2));
        const Edge s = edge_between(uv(0), uv(1));
        const Edge t = edge_between(uv(0), uv(2));
        const std::int64_t uv_area = s[0] * t[1] - s[1] * t[0];
        const Direction tangent =
            to_floats({a[0] * t[1] - b[0] * s[1], a[1] * t[1] - b[1] * s[1], a[2] * t[1] - b[2] * s[1]});
        const float square = dot(tangent, tangent);
        if (uv_area == 0 || square == 0) continue;

        const float scale = (uv_area > 0 ? 1.0F : -1.0F) / std::sqrt(square);
        for (unsigned k = 0; k < 3; ++k) {
            const std::uint32_t owner = workspace.owners[surface.corner_vertices[first + k]];
            add_to(workspace.sums[owner].direction, tangent, scale * workspace.angles[first + k]);
            // glTF's second coordinate runs down the texture, which turns the sign round.
            workspace.sums[owner].handedness += uv_area < 0 ? 1 : -1;
            if (bulks != nullptr) bulks[owner] += workspace.angles[first + k];
        }
    }
}

}  // namespace cubewarp::meshes
