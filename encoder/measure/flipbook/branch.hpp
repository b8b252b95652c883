// Poses a few nodes of a scene, and those that carry them.
//
// A Poser plays a whole clip. One clip may play thousands of flipbooks, each at times of its own, and posing them all
// for the sake of each would take quadratic time.
#pragma once

#include <array>
#include <cstddef>
#include <map>
#include <optional>
#include <span>
#include <utility>
#include <vector>

#include "decoder/scene/scene.hpp"

namespace cubewarp::flipbook {

// A scene's playable channels, by clip and node.
struct ChannelIndex {
    explicit ChannelIndex(const Scene& indexed);

    const Scene& scene;
    std::map<std::pair<std::size_t, std::size_t>, std::vector<const Channel*>> channels;
};

class Branch {
  public:
    // It holds the node, the joints of its skin, and their ancestors. With `none` for the clip, they rest.
    Branch(const ChannelIndex& index, std::size_t clip, std::size_t node);

    void pose(double seconds);

    const Affine& world(std::size_t node) const { return links_[link_of_.at(node)].world; }
    std::span<const double> weights(std::size_t node) const { return links_[link_of_.at(node)].weights; }

  private:
    struct Link {
        const Node* node;
        std::size_t parent;  // Into links_, or none.
        std::vector<double> weights;
        std::array<std::optional<Curve>, 4> curves = {};  // By Path.
        Affine world = {};
    };

    void add_chain(const ChannelIndex& index, std::size_t clip, std::size_t last);

    std::vector<Link> links_;                     // Parents first.
    std::map<std::size_t, std::size_t> link_of_;  // By node.
};

}  // namespace cubewarp::flipbook
