// Marks the joints, and works out the candidate stances: the rest pose, and the bind pose read in two ways.
#include "decoder/mirror/rig.hpp"

#include "decoder/scene/poser.hpp"

namespace cubewarp::runtime {
namespace {

// With `under_root`, the bind pose is taken to be in the space of the node above the skeleton.
std::vector<Affine> bind_stance(const Scene& scene, bool under_root) {
    std::vector<const Affine*> inverse_binds(scene.nodes.size());
    for (const Skin& skin : scene.skins) {
        for (std::size_t i = 0; i < skin.joints.size(); ++i) inverse_binds[skin.joints[i]] = &skin.inverse_binds[i];
    }
    std::vector<Affine> world(scene.nodes.size());
    std::vector<Affine> spaces(scene.nodes.size());
    std::vector<bool> in_skeleton(scene.nodes.size());
    for (const std::size_t node : scene.parents_first) {
        const std::size_t parent = scene.nodes[node].parent;
        in_skeleton[node] = inverse_binds[node] != nullptr || (parent != none && in_skeleton[parent]);
        if (parent != none && under_root) spaces[node] = in_skeleton[parent] ? spaces[parent] : world[parent];
        if (inverse_binds[node] != nullptr) {
            world[node] = spaces[node] * inverse_binds[node]->inverse();
        } else if (parent != none) {
            world[node] = world[parent] * scene.nodes[node].rest;
        } else {
            world[node] = scene.nodes[node].rest;
        }
    }
    return world;
}

}  // namespace

Rig::Rig(const Document& document, const Scene& scene)
    : bones(scene.nodes.size()), parents_first(scene.parents_first), avatar(document.json), stances{rest_pose(scene)} {
    for (const auto& [name, node] : avatar.expressions) bones[node].is_expression = true;
    const std::vector<bool> animated = scene.animated_nodes();
    for (std::size_t node = 0; node < bones.size(); ++node) bones[node].is_joint = animated[node];
    for (const Skin& skin : scene.skins) {
        for (const std::size_t node : skin.joints) bones[node].is_joint = true;
    }
    for (std::size_t i = bones.size(); i-- > 0;) {
        Bone& bone = bones[parents_first[i]];
        static_cast<Named&>(bone) = scene.nodes[parents_first[i]];
        bone.parent = scene.nodes[parents_first[i]].parent;
        bone.carries_joint = bone.carries_joint || bone.is_joint;
        if (bone.carries_joint && bone.parent != none) bones[bone.parent].carries_joint = true;
    }
    if (!scene.skins.empty()) stances.insert(stances.end(), {bind_stance(scene, false), bind_stance(scene, true)});
}

}  // namespace cubewarp::runtime
