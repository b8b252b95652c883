// KHR_node_visibility: a node that is not visible hides all below it, and a clip may switch that through a pointer.
#pragma once

#include <vector>

#include "decoder/scene/scene.hpp"

namespace cubewarp::viewer {

// The node whose visibility this channel drives, or none.
std::size_t switched_node(const Json& channel, std::size_t node_count);

class Visibility {
  public:
    Visibility(const Json& root, const Scene& scene);

    // By node, at a time of one of the scene's clips. With none, it is the rest pose.
    std::vector<bool> hidden_at(const Scene& scene, std::size_t clip, double seconds) const;
    // By node: those that no clip could show.
    std::vector<bool> always_hidden(const Scene& scene) const;

    // For a model that plays other clips than its scene's.
    void forget_clips() { switches_.clear(); }

  private:
    struct Switch {
        std::size_t clip, node;
        std::vector<float> times, values;
    };

    std::vector<bool> hides_;  // By node, at rest.
    std::vector<Switch> switches_;
};

}  // namespace cubewarp::viewer
