// What a skin is fitted to: the paths of a mesh's distinct points, in the mesh's own space.
#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "decoder/math/affine.hpp"
#include "encoder/skin/frame_blocks.hpp"

namespace cubewarp::skin {

// A run of frames: the keys of a clip, or the one pose that a node has when no clip plays.
struct Take {
    enum Kind : std::uint8_t { linear, step, still };

    Kind kind;
    std::size_t first, count;
};

// A bound on the normals. It holds for each vertex, since those of one point differ at a hard edge.
struct NormalBound {
    double chord = 0;  // How far the tip of a unit normal may stray.

    std::vector<std::vector<std::uint32_t>> vertices;  // By point.
    std::vector<Vec3> rest;                            // By vertex.
    std::vector<BlockVectors> normals;                 // By vertex, then by block. Of unit length, or zero.
};

struct Motion {
    std::vector<Take> takes;
    std::vector<Vec3> rest;  // By point: the bind pose.
    std::vector<std::vector<std::uint32_t>> neighbours;
    bool has_normals = false;

    // The last block is filled up with the last frame.
    std::size_t block_count = 0;
    std::vector<BlockVectors> paths;  // By point, then by block.

    // Unit normals for the joints to follow, laid out like `rest` and `paths`. They are zero for a point whose normals
    // are no guide, and empty unless the flipbook morphs them or they are bounded.
    std::vector<Vec3> rest_normals;
    std::vector<BlockVectors> normals;

    std::optional<NormalBound> normal_bound;

    // The fit treats a normal as a pin of this many tolerances. With 4, 14 degrees weigh about as much as the
    // tolerance.
    double normal_lever() const { return std::max(4.0, normal_bound ? 1 / normal_bound->chord : 0); }

    std::size_t point_count() const { return rest.size(); }
    std::size_t frame_count() const { return block_count * frames_per_block; }
    std::span<const BlockVectors> path(std::size_t point) const { return {&paths[point * block_count], block_count}; }
    Vec3 at(std::size_t point, std::size_t frame) const {
        return vector_in(path(point)[block_of(frame)], row_of(frame));
    }

    // Frees the bulk of the memory, for a caller that has its fit and needs only the takes and the bind pose.
    void release_frames() {
        paths = std::vector<BlockVectors>();
        normals = std::vector<BlockVectors>();
        normal_bound.reset();
    }
};

}  // namespace cubewarp::skin
