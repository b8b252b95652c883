#include "decoder/runtime/body.hpp"

#include <algorithm>
#include <cassert>

#include "decoder/mirror/pairing.hpp"

namespace cubewarp::runtime {
namespace {

Matrix12 matrix12_of(const Affine& transform) {
    Matrix12 matrix;
    for (std::size_t i = 0; i < matrix.size(); ++i) matrix[i] = static_cast<float>(transform.rows[i % 3][i / 3]);
    return matrix;
}

std::vector<std::uint32_t> narrow_indices(std::span<const std::size_t> indices) {
    return {indices.begin(), indices.end()};
}

// glTF has no place for them, and every exporter puts them here.
std::vector<std::string> target_names_of(const Json& root, std::size_t mesh, std::size_t count) {
    std::vector<std::string> names;
    const Json* extras = mesh != none ? member(array_member(root, "meshes")[mesh], "extras") : nullptr;
    if (extras != nullptr) {
        for (const Json& name : array_member(*extras, "targetNames"))
            names.push_back(name.is_string() ? name.get<std::string>() : "");
    }
    names.resize(count);
    return names;
}

}  // namespace

Affine affine_of(const Matrix12& matrix) {
    Affine transform;
    for (std::size_t i = 0; i < matrix.size(); ++i) transform.rows[i % 3][i / 3] = matrix[i];
    return transform;
}

Body::Body(const Document& document, const Scene& scene, std::span<const NodeUse> uses)
    : links(scene.nodes.size()), parents_first(narrow_indices(scene.parents_first)), avatar(document.json) {
    assert(uses.size() == scene.nodes.size());
    std::vector<bool> moved(uses.size());
    for (std::size_t node = 0; node < uses.size(); ++node) moved[node] = uses[node].is_moved;
    const Rig rig(scene.nodes, scene.parents_first, scene.skins, moved, avatar);
    const std::vector<std::size_t> opposites = pair_joints(rig, {});
    std::vector<bool> is_joint(uses.size());
    for (std::size_t node = 0; node < uses.size(); ++node) {
        const bool mirrors_joint = opposites[node] != none && rig.bones[opposites[node]].is_joint;
        is_joint[node] =
            rig.bones[node].is_joint || mirrors_joint || uses[node].is_posed || uses[node].weight_count > 0;
    }

    layout.joints = static_cast<std::size_t>(std::count(is_joint.begin(), is_joint.end(), true));
    joints.reserve(layout.joints);
    still_nodes.reserve(uses.size() - layout.joints);
    for (std::size_t index = 0; index < uses.size(); ++index) {
        const Node& node = scene.nodes[index];
        const std::size_t slot = is_joint[index] ? joints.size() : layout.joints + still_nodes.size();
        links[index] = {static_cast<std::uint32_t>(node.parent), static_cast<std::uint32_t>(slot),
                        rig.bones[index].is_joint ? 1U : 0U};
        if (is_joint[index]) {
            joints.push_back({index, node.name});
        } else {
            still_nodes.push_back({node.name, matrix12_of(node.rest)});
        }
    }

    skins.reserve(scene.skins.size());
    for (const cubewarp::Skin& skin : scene.skins) {
        skins.push_back({narrow_indices(skin.joints), std::vector<Matrix12>(skin.joints.size())});
        std::ranges::transform(skin.inverse_binds, skins.back().inverse_binds.begin(), matrix12_of);
    }
    lay_out_pose(document.json, scene, uses);
}

void Body::lay_out_pose(const Json& root, const Scene& scene, std::span<const NodeUse> uses) {
    rest.resize(layout.scale(joints.size()));  // The weights follow the last scale.
    for (std::size_t joint = 0; joint < joints.size(); ++joint) {
        const Node& node = scene.nodes[joints[joint].node];
        std::ranges::copy(narrow(scalar::normalise(node.rotation)), &rest[PoseLayout::rotation(joint)]);
        std::ranges::copy(node.translation, &rest[layout.translation(joint)]);
        std::ranges::copy(node.scale, &rest[layout.scale(joint)]);

        const std::size_t first = rest.size();
        const std::size_t count = std::max(node.weights.size(), uses[joints[joint].node].weight_count);
        if (count == 0) continue;
        rest.insert(rest.end(), node.weights.begin(), node.weights.end());
        rest.resize(first + count);
        layout.morphs.push_back(
            {static_cast<std::uint32_t>(joint), static_cast<std::uint32_t>(first), static_cast<std::uint32_t>(count)});
        target_names.push_back(target_names_of(root, node.mesh, count));
    }
    rest.resize(layout.spare() + PoseLayout::spare_floats);
    rest.shrink_to_fit();
}

const std::string& Body::name(std::size_t node) const {
    const std::size_t slot = links[node].slot;
    return slot < joints.size() ? joints[slot].name : still_nodes[slot - joints.size()].name;
}

Affine Body::local_transform(std::size_t node, const float* pose) const {
    const std::size_t slot = links[node].slot;
    if (slot >= joints.size()) return affine_of(still_nodes[slot - joints.size()].rest);
    const float* t = pose + layout.translation(slot);
    const float* r = pose + PoseLayout::rotation(slot);
    const float* s = pose + layout.scale(slot);
    return Affine::from({t[0], t[1], t[2]}, {r[0], r[1], r[2], r[3]}, {s[0], s[1], s[2]});
}

Rig Body::make_rig() const {
    std::vector<Node> nodes(links.size());
    std::vector<bool> mirrored(links.size());
    for (std::size_t index = 0; index < nodes.size(); ++index) {
        nodes[index].name = name(index);
        nodes[index].label = "node " + (name(index).empty() ? std::to_string(index) : in_quotes(name(index)));
        nodes[index].parent = parent(index);
        nodes[index].rest = local_transform(index, rest.data());
        mirrored[index] = links[index].is_mirrored;
    }
    std::vector<cubewarp::Skin> whole_skins;
    for (const Skin& skin : skins) {
        whole_skins.push_back({{skin.nodes.begin(), skin.nodes.end()}, std::vector<Affine>(skin.nodes.size())});
        std::ranges::transform(skin.inverse_binds, whole_skins.back().inverse_binds.begin(), affine_of);
    }
    return {nodes, {parents_first.begin(), parents_first.end()}, whole_skins, mirrored, avatar};
}

}  // namespace cubewarp::runtime
