#include "decoder/runtime/library.hpp"

#include <algorithm>

#include "decoder/runtime/pack_clip.hpp"
#include "decoder/runtime/pairing.hpp"

namespace cubewarp::runtime {

Library::Library(const Document& document, const Scene& scene) : rig(scene), joint_of(scene.nodes.size(), none) {
    std::vector<std::size_t> weight_counts(scene.nodes.size());
    for (const Clip& clip : scene.clips) {
        for (const Channel& channel : clip.channels) {
            if (channel.path != Path::weights || channel.node == none || !scene.playable(clip, channel)) continue;
            weight_counts[channel.node] =
                std::max(weight_counts[channel.node], scene.curve(clip.samplers[channel.sampler]).weight_count());
        }
    }
    const std::vector<std::size_t> opposites = pair_joints(rig, {});
    for (std::size_t node = 0; node < scene.nodes.size(); ++node) {
        const bool mirrors_joint = opposites[node] != none && rig.bones[opposites[node]].is_joint;
        if (!rig.bones[node].is_joint && !mirrors_joint && weight_counts[node] == 0) continue;
        joint_of[node] = joints.size();
        joints.push_back({node, scene.nodes[node].name});
    }

    layout.joints = joints.size();
    rest.resize(10 * joints.size());
    for (std::size_t joint = 0; joint < joints.size(); ++joint) {
        const Node& node = scene.nodes[joints[joint].node];
        std::ranges::copy(narrow(scalar::normalise(node.rotation)), &rest[PoseLayout::rotation(joint)]);
        std::ranges::copy(node.translation, &rest[layout.translation(joint)]);
        std::ranges::copy(node.scale, &rest[layout.scale(joint)]);
        layout.weight_starts.push_back(rest.size());
        rest.insert(rest.end(), node.weights.begin(), node.weights.end());
        rest.resize(std::max(rest.size(), layout.weight_starts.back() + weight_counts[joints[joint].node]));
    }
    layout.weight_starts.push_back(rest.size());

    DigitCache digits;
    for (const Clip& clip : scene.clips) {
        clips.push_back(pack_clip(document, scene, clip, *this, digits));
        infos.push_back({clip.name, scene.duration(clip), clips.back().memory_bytes()});
    }
}

}  // namespace cubewarp::runtime
