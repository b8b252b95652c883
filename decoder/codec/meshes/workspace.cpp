#include "decoder/codec/meshes/workspace.hpp"

#include <algorithm>

namespace cubewarp::meshes {

std::uint64_t Workspace::size_for(const MeshHeader& header) {
    return Workspace().lay_out(header, nullptr);
}

std::uint64_t Workspace::lay_out(const MeshHeader& header, std::uint8_t* scratch) {
    std::uint64_t used = 0;
    const auto take = [&]<class T>(T*& array, std::uint64_t count) {
        static_assert(alignof(T) <= 4);
        array = scratch != nullptr ? reinterpret_cast<T*>(scratch + used) : nullptr;
        used += (count * sizeof(T) + 3) / 4 * 4;
    };
    const std::uint64_t corners = header.most_corners;
    const std::uint64_t vertices = header.most_vertices;

    take(models, 1);
    take(surface.corner_points, corners);
    take(surface.corner_vertices, corners);
    take(surface.gates, corners / 3);
    take(surface.first_corners, corners / 3);
    take(surface.points, vertices);
    take(surface.vertices, vertices);
    take(places, vertices);

    const std::uint64_t shared_start = used;
    take(front.links, corners);
    take(front.states, corners);
    take(front.fans, vertices);
    const std::uint64_t front_end = used;

    used = shared_start;
    take(numbers, vertices);
    take(positions, vertices);
    take(guide_uvs, vertices);
    take(normals, vertices);
    take(sums, vertices);
    take(owners, vertices);
    take(twin_habits, vertices);
    take(hints, vertices);
    take(guesses, vertices);
    take(earlier_corners, corners);
    take(angles, corners);
    return std::max(used, front_end);
}

}  // namespace cubewarp::meshes
