// Chooses the joints, lays out their pose, and packs every clip against it. A joint is a node that a clip moves or a
// skin uses, or the opposite of one.
#include "decoder/runtime/library.hpp"

#include <algorithm>

#include "decoder/gltf/readable.hpp"
#include "decoder/mirror/pairing.hpp"
#include "decoder/runtime/pack_clip.hpp"

namespace cubewarp::runtime {
namespace {

// The values of a pose that a clip's tracks write.
std::vector<bool> tracked_values(const PackedClip& clip) {
    std::vector<bool> tracked(clip.constants.size());
    for (const RotationChunk& chunk : clip.chunks) {
        for (const std::uint32_t place : std::span(chunk.places).first(chunk.count))
            std::fill_n(tracked.begin() + place, 4, true);
    }
    for (const FloatTracks& tracks : clip.floats) {
        for (const std::uint32_t place : tracks.places) tracked[place] = true;
    }
    return tracked;
}

// A value that every clip leaves at rest need never be written. In most rigs that goes for the scales, and for the
// translations of all but the first few joints.
void trim_constants(std::span<PackedClip> clips, std::span<const float> rest) {
    std::vector<bool> leaves_rest(rest.size());
    for (const PackedClip& clip : clips) {
        const std::vector<bool> tracked = tracked_values(clip);
        for (std::size_t i = 0; i < rest.size(); ++i) {
            if (tracked[i] || clip.constants[i] != rest[i]) leaves_rest[i] = true;
        }
    }
    for (PackedClip& clip : clips) {
        const std::vector<bool> tracked = tracked_values(clip);
        std::size_t first = 0;
        std::size_t end = rest.size();
        while (first < end && (tracked[first] || !leaves_rest[first])) ++first;
        while (first < end && (tracked[end - 1] || !leaves_rest[end - 1])) --end;
        clip.first_constant = first;
        clip.constants = std::vector(clip.constants.data() + first, clip.constants.data() + end);
    }
}

Skeleton skeleton_of(const Scene& scene, std::span<const std::size_t> joint_of) {
    Skeleton skeleton{{}, scene.parents_first, {}};
    skeleton.nodes.reserve(scene.nodes.size());
    for (const Node& node : scene.nodes)
        skeleton.nodes.push_back({node.name, node.parent, joint_of[skeleton.nodes.size()], matrix_of(node.rest)});
    for (const Skin& skin : scene.skins) {
        Skeleton::Skin& own =
            skeleton.skins.emplace_back(Skeleton::Skin{skin.joints, std::vector<Matrix4>(skin.joints.size())});
        std::ranges::transform(skin.inverse_binds, own.inverse_binds.begin(), matrix_of);
    }
    return skeleton;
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

Library::Library(const Document& document, const Scene& scene)
    : rig(document, scene), joint_of(scene.nodes.size(), none) {
    require_readable(document, Needs::motion);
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
    rest.resize(layout.scale(joints.size()));  // The weights follow the last scale.
    for (std::size_t joint = 0; joint < joints.size(); ++joint) {
        const Node& node = scene.nodes[joints[joint].node];
        std::ranges::copy(narrow(scalar::normalise(node.rotation)), &rest[PoseLayout::rotation(joint)]);
        std::ranges::copy(node.translation, &rest[layout.translation(joint)]);
        std::ranges::copy(node.scale, &rest[layout.scale(joint)]);
        layout.weight_starts.push_back(rest.size());
        rest.insert(rest.end(), node.weights.begin(), node.weights.end());
        rest.resize(std::max(rest.size(), layout.weight_starts.back() + weight_counts[joints[joint].node]));
        if (const std::size_t count = rest.size() - layout.weight_starts.back(); count > 0) {
            layout.morphing.push_back(joint);
            target_names.push_back(target_names_of(document.json, node.mesh, count));
        }
    }
    layout.weight_starts.push_back(rest.size());
    rest.resize(layout.spare() + 4 * chunk_lanes);
    skeleton = skeleton_of(scene, joint_of);
    model_plan = ModelPlan(skeleton, joints.size());

    DigitCache digits;
    for (const Clip& clip : scene.clips) clips.push_back(pack_clip(document, scene, clip, *this, digits));
    trim_constants(clips, rest);
    for (const Clip& clip : scene.clips)
        infos.push_back({clip.name, scene.duration(clip), clips[infos.size()].memory_bytes()});
}

}  // namespace cubewarp::runtime
