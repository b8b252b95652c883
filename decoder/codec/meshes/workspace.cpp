#include "decoder/codec/meshes/workspace.hpp"

#include <algorithm>

#include <hwy/base.h>

namespace cubewarp::meshes {
namespace {

HWY_NOINLINE std::uint8_t* take_bytes(std::uint8_t* scratch, std::uint64_t& used, std::uint64_t size) {
    std::uint8_t* bytes = scratch != nullptr ? scratch + used : nullptr;
    used += (size + 3) / 4 * 4;
    return bytes;
}

}  // namespace

std::uint64_t Workspace::size_for(const MeshHeader& header) {
    return Workspace().lay_out(header, nullptr);
}

std::uint64_t Workspace::lay_out(const MeshHeader& header, std::uint8_t* scratch) {
    std::uint64_t used = 0;
    const auto take = [&]<class T>(T*& array, std::uint64_t count) {
        static_assert(alignof(T) <= 4);
        array = reinterpret_cast<T*>(take_bytes(scratch, used, count * sizeof(T)));
    };
    const std::uint64_t corners = header.most_corners;
    const std::uint64_t padded_corners = corners + std::uint64_t{3} * most_lanes;
    const std::uint64_t vertices = header.most_vertices;
    const std::uint64_t padded_vertices = vertices + most_lanes;

    take(models, 1);
    take(tables, most_tables);
    take(surface.corner_points, padded_corners);
    take(surface.corner_vertices, padded_corners);
    take(surface.first_corners, corners / 3);
    take(surface.points, vertices);
    take(surface.vertices, vertices);
    take(places, vertices);

    const std::uint64_t shared_start = used;
    take(front.links, corners);
    take(front.states, corners);
    take(front.fans, vertices);
    take(front.cache, cache_size);
    const std::uint64_t front_end = used;

    used = shared_start;
    take(numbers, padded_vertices);
    take(positions, vertices);
    take(guide_uvs, padded_vertices);
    take(normals, padded_vertices);
    take(sums, padded_vertices);
    take(owners, vertices);
    take(twin_habits, vertices);
    take(hints, vertices);
    take(unturned, vertices + 1);
    take(guesses, vertices);
    take(earlier_corners, corners);
    take(cotangents, padded_corners);
    return std::max(used, front_end);
}

}  // namespace cubewarp::meshes
