// Poses a scene's nodes through one clip.
#pragma once

#include <array>
#include <cstddef>
#include <optional>
#include <span>
#include <vector>

#include "decoder/scene/scene.hpp"

namespace cubewarp {

// World transforms with no clip playing.
std::vector<Affine> rest_pose(const Scene& scene);

class Poser {
  public:
    // `outputs` is empty, or by sampler. Where it is not null, it is played in place of the sampler's own output.
    Poser(const Scene& scene, const Clip& clip, std::span<const Accessor* const> outputs = {});

    // Fastest when times only rise.
    void pose(double seconds);

    // The nodes that the clip moves, directly or through an ancestor, parents first.
    std::span<const std::size_t> moving() const { return moving_; }
    bool moves(std::size_t node) const { return moves_[node]; }

    const Affine& world(std::size_t node) const { return world_[node]; }
    const Affine& local(std::size_t node) const { return local_[node]; }
    std::span<const double> weights(std::size_t node) const;

  private:
    struct Animated {
        std::size_t node;
        std::array<std::optional<Curve>, 4> curves;  // By Path.
        std::vector<double> weights;
        Vec3 translation, scale;
        Vec4 rotation;

        std::optional<Curve>& operator[](Path path) { return curves[static_cast<std::size_t>(path)]; }
    };

    void drop_constant_curves(std::size_t node);

    const Scene& scene_;
    std::vector<Animated> animated_;
    std::vector<std::size_t> slot_;  // By node, into animated_.
    std::vector<std::size_t> moving_;
    std::vector<bool> moves_;
    std::vector<Affine> local_, world_;
};

}  // namespace cubewarp
