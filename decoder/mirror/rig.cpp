// Marks the joints, and works out the candidate stances: the rest pose, and the bind pose read in two ways.
#include "decoder/mirror/rig.hpp"

namespace cubewarp::runtime {
namespace {

// Without skins it is the rest pose. With `under_root`, the bind pose is taken to be in the space of the node above the
// skeleton.
std::vector<Affine> bind_stance(std::span<const Node> nodes, std::span<const std::size_t> parents_first,
                                std::span<const Skin> skins, bool under_root) {
    std::vector<const Affine*> inverse_binds(nodes.size());
    for (const Skin& skin : skins) {
        for (std::size_t i = 0; i < skin.joints.size(); ++i) inverse_binds[skin.joints[i]] = &skin.inverse_binds[i];
    }
    std::vector<Affine> world(nodes.size());
    std::vector<Affine> spaces(nodes.size());
    std::vector<bool> in_skeleton(nodes.size());
    for (const std::size_t node : parents_first) {
        const std::size_t parent = nodes[node].parent;
        in_skeleton[node] = inverse_binds[node] != nullptr || (parent != none && in_skeleton[parent]);
        if (parent != none && under_root) spaces[node] = in_skeleton[parent] ? spaces[parent] : world[parent];
        if (inverse_binds[node] != nullptr) {
            world[node] = spaces[node] * inverse_binds[node]->inverse();
        } else if (parent != none) {
            world[node] = world[parent] * nodes[node].rest;
        } else {
            world[node] = nodes[node].rest;
        }
    }
    return world;
}

}  // namespace

Rig::Rig(const Document& document, const Scene& scene)
    : Rig(scene.nodes, scene.parents_first, scene.skins, scene.animated_nodes(), Avatar(document.json)) {}

Rig::Rig(std::span<const Node> nodes, std::vector<std::size_t> order, std::span<const Skin> skins,
         const std::vector<bool>& moved, Avatar own_avatar)
    : bones(nodes.size()),
      parents_first(std::move(order)),
      avatar(std::move(own_avatar)),
      stances{bind_stance(nodes, parents_first, {}, false)} {
    for (const auto& [name, node] : avatar.expressions) bones[node].is_expression = true;

    for (std::size_t node = 0; node < bones.size(); ++node) bones[node].is_joint = moved[node];
    for (const Skin& skin : skins) {
        for (const std::size_t node : skin.joints) bones[node].is_joint = true;
    }
    for (std::size_t i = bones.size(); i-- > 0;) {
        Bone& bone = bones[parents_first[i]];
        static_cast<Named&>(bone) = nodes[parents_first[i]];
        bone.parent = nodes[parents_first[i]].parent;
        bone.carries_joint = bone.carries_joint || bone.is_joint;
        if (bone.carries_joint && bone.parent != none) bones[bone.parent].carries_joint = true;
    }
    if (!skins.empty())
        stances.insert(stances.end(), {bind_stance(nodes, parents_first, skins, false),
                                       bind_stance(nodes, parents_first, skins, true)});
}

}  // namespace cubewarp::runtime
