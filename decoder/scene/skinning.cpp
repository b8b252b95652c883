#include "decoder/scene/skinning.hpp"

#include <cmath>

namespace cubewarp {

SkinWeights::SkinWeights(const Scene& scene, const Primitive& primitive, std::size_t joint_count,
                         std::size_t vertex_count)
    : joint_count_(joint_count) {
    const auto usable = [&](std::size_t accessor) {
        return scene.has(accessor, 4) && scene.accessors[accessor].count >= vertex_count;
    };
    for (std::size_t set = 0; set < primitive.joints.size(); ++set) {
        if (!usable(primitive.joints[set]) || !usable(primitive.weights[set])) continue;
        sets_.push_back({&scene.accessors[primitive.joints[set]], &scene.accessors[primitive.weights[set]]});
    }
}

void SkinWeights::read(std::size_t vertex, std::vector<JointShare>& shares) const {
    shares.clear();
    const auto exists = [&](float joint) { return joint >= 0 && joint < static_cast<float>(joint_count_); };
    for (const Set& set : sets_) {
        const auto joints = set.joints->element<4>(vertex);
        const auto weights = set.weights->element<4>(vertex);
        const bool is_first = &set == sets_.data();
        for (std::size_t k = 0; k < 4; ++k) {
            if (exists(joints[k]) && weights[k] != 0)
                shares.push_back({static_cast<std::size_t>(joints[k]), weights[k], is_first});
        }
    }
    if (!shares.empty() || sets_.empty()) return;
    if (const float first = sets_.front().joints->element<4>(vertex)[0]; exists(first))
        shares.push_back({static_cast<std::size_t>(first), 1});
}

void SkinWeights::read_normalised(std::size_t vertex, std::vector<JointShare>& shares) const {
    read(vertex, shares);
    double total = 0;
    for (const JointShare& share : shares) total += std::abs(share.weight);
    for (JointShare& share : shares) share.weight /= total;
}

Affine blend_matrices(std::span<const Affine> matrices, std::span<const JointShare> shares) {
    Affine sum{{}};
    for (const JointShare& share : shares) {
        for (std::size_t k = 0; k < 3; ++k)
            sum.rows[k] = mix(sum.rows[k], 1, matrices[share.joint].rows[k], share.weight);
    }
    return sum;
}

}  // namespace cubewarp
