// Reads which joints carry each vertex of a skinned primitive, and blends their matrices.
#pragma once

#include <span>
#include <vector>

#include "decoder/scene/scene.hpp"

namespace cubewarp {

struct JointShare {
    std::size_t joint;  // Into the skin's joints.
    double weight;
    bool in_first_set = true;  // Some engines, three.js among them, read no other.
};

class SkinWeights {
  public:
    SkinWeights() = default;
    // Sets of JOINTS and WEIGHTS that cannot be read, or have too few vertices, are left out.
    SkinWeights(const Scene& scene, const Primitive& primitive, std::size_t joint_count, std::size_t vertex_count);

    bool empty() const { return sets_.empty(); }

    // As they are stored, without those of no weight or of a joint that the skin lacks. A vertex with no weight at all
    // follows its first joint, as in three.js.
    void read(std::size_t vertex, std::vector<JointShare>& shares) const;

    // The same, scaled to a sum of one.
    void read_normalised(std::size_t vertex, std::vector<JointShare>& shares) const;

  private:
    struct Set {
        const Accessor *joints, *weights;
    };

    std::vector<Set> sets_;
    std::size_t joint_count_ = 0;
};

// By joint: from the mesh's space to the world's. `world(node)` gives a node's transform.
template <class World>
std::vector<Affine> skin_matrices(const Skin& skin, World world) {
    std::vector<Affine> matrices;
    matrices.reserve(skin.joints.size());
    for (std::size_t i = 0; i < skin.joints.size(); ++i)
        matrices.push_back(world(skin.joints[i]) * skin.inverse_binds[i]);
    return matrices;
}

Affine blend_matrices(std::span<const Affine> matrices, std::span<const JointShare> shares);

}  // namespace cubewarp
