// How far a model lies from its source at the moment on show, vertex by vertex.
#pragma once

#include <string>
#include <vector>

#include "viewer/pose.hpp"

namespace cubewarp::viewer {

struct ErrorMap {
    std::vector<std::vector<float>> by_item;  // For each vertex of each instance; empty where the source has no match.
    float largest = 0;
    std::size_t compared = 0;   // Primitives, or else nodes.
    std::size_t unmatched = 0;  // Those that only one of the models has.

    // The largest error, or why there is none.
    std::string summary(std::string_view unit) const;
};

// In degrees: the worse of the normal and the tangent, before posing.
ErrorMap frame_errors(const Model& source, const Model& result);

// In scene units. A model with nothing to draw is measured by its nodes, and has only a largest error.
ErrorMap position_errors(const Model& source, const Pose& source_pose, const Model& result, const Pose& result_pose);

}  // namespace cubewarp::viewer
