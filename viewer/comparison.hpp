// How far a model lies from its source at the moment on show, vertex by vertex.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "decoder/pairing/pair_vertices.hpp"
#include "viewer/pose.hpp"

namespace cubewarp::viewer {

// What an item of the result stands for.
struct Original {
    const Item* item = nullptr;  // Null if the source has no match.
    std::shared_ptr<const VertexPairing> vertices;
};

// For each of the result's items.
std::vector<Original> find_originals(const Model& source, const Model& result);

struct ErrorMap {
    std::vector<std::vector<float>> by_item;  // For each vertex of each instance; empty where the source has no match.
    float largest = 0;
    std::size_t compared = 0;   // Primitives, or else nodes.
    std::size_t unmatched = 0;  // Those that only one of the models has.

    // The largest error, or why there is none.
    std::string summary(std::string_view unit) const;
};

// In degrees: the worse of the normal and the tangent, before posing.
ErrorMap frame_errors(const Model& source, const Model& result, std::span<const Original> originals);

// In scene units. A model with nothing to draw is measured by its nodes, and has only a largest error.
ErrorMap position_errors(const Model& source, const Pose& source_pose, const Model& result, const Pose& result_pose,
                         std::span<const Original> originals);

}  // namespace cubewarp::viewer
