// Poses a scene's nodes through one clip.
#pragma once

#include <array>
#include <cstddef>
#include <optional>
#include <span>
#include <vector>

#include "encoder/scene/scene.hpp"

namespace cubewarp {

// World transforms with no clip playing.
std::vector<Affine> rest_pose(const Scene& scene);

class Poser {
  public:
    Poser(const Scene& scene, const Clip& clip);

    // Plays a node's rotation from another curve.
    void replace_rotation(std::size_t node, const Curve& curve);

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
        std::array<std::optional<Curve>, 4> curves;  // By Path.
        std::vector<double> weights;

        std::optional<Curve>& operator[](Path path) { return curves[static_cast<std::size_t>(path)]; }
    };

    const Scene& scene_;
    std::vector<Animated> animated_;
    std::vector<std::size_t> slot_;  // By node, into animated_.
    std::vector<std::size_t> moving_;
    std::vector<bool> moves_;
    std::vector<Affine> local_, world_;
};

// Keeps the first, the last and an even choice between, at most `most` (two or more) in all.
template <class T>
void keep_evenly(std::vector<T>& values, std::size_t most) {
    if (values.size() <= most) return;
    for (std::size_t i = 0; i < most; ++i) values[i] = values[i * (values.size() - 1) / (most - 1)];
    values.resize(most);
}

// When a clip is posed: at every key of every channel, and at even steps between, at least two and enough that no
// joint turns more than 15 degrees in one.
class SampleTimes {
  public:
    SampleTimes(const Scene& scene, const Clip& clip);

    std::size_t key_count() const { return keys_.size(); }

    // The times from key `first` up to, and not including, key `end`.
    std::vector<double> between(std::size_t first, std::size_t end) const;

  private:
    void refine(const Curve& rotations);

    std::vector<float> keys_;
    std::vector<std::uint8_t> steps_;  // After each key.
};

}  // namespace cubewarp
