// A skin while it is being fitted: joints without a hierarchy, and each point's weights.
#pragma once

#include <cassert>
#include <cstdint>
#include <vector>

#include "encoder/skin/motion.hpp"
#include "encoder/support/workers.hpp"

namespace cubewarp::skin {

using Local = std::array<float, 3>;  // A point in a joint's own space.
using Matrix = std::array<Vec3, 3>;

constexpr Local to_floats(const Vec3& v) {
    return {static_cast<float>(v[0]), static_cast<float>(v[1]), static_cast<float>(v[2])};
}

inline Vec3 unit_or_zero(const Vec3& v) {
    return dot(v, v) > 0 ? scaled(v, 1 / length(v)) : v;
}

// A joint's transform in one frame.
struct Key {
    Vec3 translation{0, 0, 0};
    Vec4 rotation{0, 0, 0, 1};
    Vec3 scale{1, 1, 1};

    Affine matrix() const { return Affine::from(translation, rotation, scale); }
};

// A joint carries a point from the bind pose into its own space, and then by its key for the frame.
class Joint {
  public:
    Joint(const Vec3& at, std::size_t block_count);

    // The inverse bind matrix is these two. The axes matter only to a joint that scales.
    Vec3 pivot;
    Matrix axes{{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}};
    bool scales = false;
    bool reserved = false;  // For one point, which has no other joint.

    // From the bind pose into the joint's own space.
    Vec3 direction(const Vec3& v) const { return {dot(axes[0], v), dot(axes[1], v), dot(axes[2], v)}; }
    Local local(const Vec3& rest) const { return to_floats(direction(minus(rest, pivot))); }
    Local local_normal(const Motion& motion, std::size_t point) const {
        return motion.normals.empty() ? Local{} : to_floats(direction(motion.rest_normals[point]));
    }

    const Key& key(std::size_t frame) const { return keys_[frame]; }
    void set_key(std::size_t frame, const Key& key);

    const BlockMatrices& linear(std::size_t block) const { return blocks_[block].linear; }
    const BlockVectors& origin(std::size_t block) const { return blocks_[block].origin; }
    // Where the joint puts a point of its own space.
    [[gnu::always_inline]] BlockVectors move(std::size_t block, const Local& v) const {
        return transformed(linear(block), v) + origin(block);
    }

    // Changes the keys too, so that every point stays where it is in every frame.
    void move_pivot(const Vec3& to);

  private:
    struct KeyBlock {
        BlockMatrices linear;
        BlockVectors origin;
    };

    std::vector<Key> keys_;
    std::vector<KeyBlock> blocks_;  // The keys again, as matrices.
};

// Weights are stored as normalised bytes, and are fitted as such.
constexpr unsigned whole_weight = 255;
constexpr std::size_t most_weights = 4;  // What one JOINTS_0 holds.

struct Influence {
    std::uint16_t joint = 0;
    std::uint8_t parts = 0;  // Of whole_weight.

    float weight() const { return static_cast<float>(parts) / whole_weight; }
};

// The joints that move one point.
struct Binding {
    std::array<Influence, most_weights> slots{};
    std::size_t count = 0;

    static Binding rigid(std::size_t joint) {
        Binding binding;
        binding.slots[0] = {static_cast<std::uint16_t>(joint), whole_weight};
        binding.count = 1;
        return binding;
    }

    std::span<Influence> used() { return {slots.data(), count}; }
    std::span<const Influence> used() const { return {slots.data(), count}; }
    std::size_t strongest() const {
        assert(count > 0);
        return std::ranges::max(used(), {}, &Influence::parts).joint;
    }
};

// A point, as one of its joints sees it.
struct Member {
    std::uint32_t point;
    float weight;
    Local local, normal = {};
};

struct Rig {
    std::vector<Joint> joints;
    std::vector<Binding> bindings;  // By point.

    // By joint.
    std::vector<std::vector<Member>> members(const Motion& motion) const;

    // Removes the joints that move no point, and renumbers the rest.
    void drop_idle_joints();
};

// How much each point counts in each frame, laid out like Motion::paths. Raising it where the error is large bends
// least squares towards the least maximum.
using Emphasis = std::vector<BlockFloats>;

// Calls job(point) for every point.
template <class Job>
void for_each_point(const Motion& motion, const Workers& workers, Job job) {
    // One point is too little work to hand to a thread.
    constexpr std::size_t batch = 64;
    workers.run("fitting a skin", (motion.point_count() + batch - 1) / batch, [&](std::size_t i) {
        for (std::size_t point = i * batch; point < std::min(motion.point_count(), (i + 1) * batch); ++point)
            job(point);
    });
}

}  // namespace cubewarp::skin
