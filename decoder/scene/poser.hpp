// Poses a scene's nodes through one clip. It holds only the nodes that the clip moves, so a clip for each of many
// objects costs no more than one clip for all.
#pragma once

#include <array>
#include <optional>
#include <span>
#include <vector>

#include "decoder/scene/scene.hpp"

namespace cubewarp {

// World transforms with no clip playing.
inline const std::vector<Affine>& rest_pose(const Scene& scene) {
    return scene.rest_world;
}

class Poser {
  public:
    // An additive clip is played on the rest pose's offsets and scales, whatever its own are.
    enum class Channels : std::uint8_t { all, rotations_and_weights };

    // `outputs` is empty, or by sampler. Where it is not null, it is played in place of the sampler's own output.
    Poser(const Scene& scene, const Clip& clip, std::span<const Accessor* const> outputs = {},
          Channels channels = Channels::all);

    // Fastest when times only rise.
    void pose(double seconds);

    // The nodes that the clip moves, directly or through an ancestor, parents first.
    std::span<const std::size_t> moving() const { return moving_; }
    bool moves(std::size_t node) const { return slots_[node] != still; }
    // A moving node's place in moving().
    std::size_t slot(std::size_t node) const { return slots_[node]; }

    const Affine& world(std::size_t node) const { return moves(node) ? world_[slots_[node]] : scene_.rest_world[node]; }
    const Affine& local(std::size_t node) const { return moves(node) ? local_[slots_[node]] : scene_.nodes[node].rest; }
    std::span<const double> weights(std::size_t node) const;

  private:
    static constexpr std::uint32_t still = UINT32_MAX;

    struct Animated {
        std::size_t slot;
        std::array<std::optional<Curve>, 4> curves;  // By Path.
        std::vector<std::pair<std::size_t, Curve>> single_weights;
        std::vector<double> weights;
        Vec3 translation, scale;
        Vec4 rotation;
    };

    void find_moving(std::span<const Channel> channels);
    Animated& animated_at(std::size_t node);
    void drop_constant_curves(Animated& animated);

    const Scene& scene_;
    std::vector<std::uint32_t> slots_;  // By node.
    std::vector<std::size_t> moving_;
    std::vector<Affine> local_, world_;     // By slot.
    std::vector<std::size_t> animated_of_;  // By slot, into animated_.
    std::vector<Animated> animated_;
};

}  // namespace cubewarp
