// KHR_node_visibility: a node that is not visible hides all below it, and a clip may switch that through a pointer.
#pragma once

#include <vector>

#include "decoder/scene/scene.hpp"

namespace cubewarp::viewer {

// Whether a channel, as the file and as the scene have it, shows and hides its node.
bool switches_visibility(const Json& json, const Channel& channel);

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
