// How the faces, vertices and points of one part join up. Everything is numbered in the order of its first use, so
// whatever has a lower number is known when an element is decoded.
#pragma once

#include <array>
#include <cstdint>

#include "decoder/codec/meshes/format.hpp"

namespace cubewarp::meshes {

// Triangle t has the corners 3t, 3t + 1 and 3t + 2. An edge goes by the number of the corner that it starts at.
constexpr std::uint32_t after(std::uint32_t corner) {
    return corner % 3 == 2 ? corner - 2 : corner + 1;
}

constexpr std::uint32_t before(std::uint32_t corner) {
    return corner % 3 == 0 ? corner + 2 : corner - 1;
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
};

struct Surface {
    std::uint32_t corner_count = 0, vertex_count = 0, point_count = 0;
    bool has_triangles = false;

    std::uint32_t* corner_points = nullptr;
    std::uint32_t* corner_vertices = nullptr;
    // By triangle, or nothing. One that has a gate has the corners `to`, `from` and its third, in that order.
    std::uint32_t* gates = nullptr;
    std::uint8_t* first_corners = nullptr;  // By triangle: the corner, from 0 to 2, that its indices start with.
    Point* points = nullptr;
    Vertex* vertices = nullptr;
};

}  // namespace cubewarp::meshes
