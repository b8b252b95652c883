// How the faces, vertices and points of one part join up. Everything is numbered in the order of its first use, so
// whatever has a lower number is known when an element is decoded.
#pragma once

#include <array>
#include <cstdint>

#include "decoder/codec/meshes/format.hpp"

namespace cubewarp::meshes {

// Triangle t has the corners 3t, 3t + 1 and 3t + 2. An edge goes by the number of the corner that it starts at.
// These go round a triangle without a branch, which no processor could predict.
constexpr std::uint32_t after(std::uint32_t corner) {
    return corner + 1 - 3 * (corner % 3 / 2);
}

constexpr std::uint32_t before(std::uint32_t corner) {
    return corner + 2 - 3 * ((corner % 3 + 1) / 2);
}

// A triangle is built on a gate, which is an open edge of an earlier one. These are the points around its new point:
//
//                     new
//                    .   .
//     left ------ from --> to ------ right
//                    \   /
//                    behind
//
// Without a gate, all five are one earlier point. The very first has none, and all five are itself.
struct Neighbours {
    std::uint32_t from, to, behind, left, right;
};

struct Point {
    Neighbours around;
    std::uint32_t first_corner;  // Or nothing.
    std::uint32_t newest_vertex;
};

struct Vertex {
    std::uint32_t point;
    std::uint32_t first_corner;  // Or nothing.
    std::uint32_t twin;          // The vertex before it at the same point, or nothing.
    std::uint32_t gate;          // If its first corner is the third of a triangle that has one. Else nothing.
    // The vertices after and before it in its first face. Either is the vertex itself if it would not be an earlier
    // one.
    std::uint32_t next, previous;
};

// Triangles and vertices are worked on in batches of up to this many, and their arrays have room for a whole last one.
constexpr std::uint32_t most_lanes = 16;

struct Surface {
    std::uint32_t corner_count = 0, vertex_count = 0, point_count = 0;
    bool has_triangles = false;

    // A triangle that has a gate has the corners `to`, `from` and its third, in that order.
    std::uint32_t* corner_points = nullptr;
    std::uint32_t* corner_vertices = nullptr;
    std::uint8_t* first_corners = nullptr;  // By triangle: the corner, from 0 to 2, that its indices start with.
    Point* points = nullptr;
    Vertex* vertices = nullptr;

    // Once all faces are there, it finds what is beside each vertex, and fills the last batch with empty triangles.
    void finish();
};

}  // namespace cubewarp::meshes
