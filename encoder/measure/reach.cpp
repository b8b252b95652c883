#include "encoder/measure/reach.hpp"

#include <algorithm>

#include "decoder/scene/hierarchy.hpp"

namespace cubewarp {
namespace {

// What is less than this shorter falls within the margin that a budget leaves anyway.
constexpr double noticeably_shorter = 0.995;

std::vector<bool> joint_nodes(const Scene& scene) {
    std::vector<bool> joints(scene.nodes.size());
    for (const Skin& skin : scene.skins) {
        for (const std::size_t joint : skin.joints) joints[joint] = true;
    }
    for (const Clip& clip : scene.clips) {
        for (const Channel& channel : clip.channels) {
            if (channel.path == Path::rotation && channel.node != none) joints[channel.node] = true;
        }
    }
    return joints;
}

// A skeleton is a topmost joint and all below it. Topmost joints of one skin are one skeleton, as a rig's hips and its
// IK targets are.
std::vector<double> skeleton_sizes(const Scene& scene, const std::vector<bool>& joints) {
    std::vector<std::size_t> tops(scene.nodes.size(), none);
    for (std::size_t node = 0; node < tops.size(); ++node) {
        if (joints[node]) tops[node] = node;
    }
    tops = fold_down(scene, std::move(tops),
                     [](std::size_t own, std::size_t parent) { return parent != none ? parent : own; });

    std::vector<Box> boxes(scene.nodes.size());
    for (std::size_t node = 0; node < tops.size(); ++node) {
        if (tops[node] != none) boxes[tops[node]].add(scene.rest_world[node].origin());
    }
    for (const Skin& skin : scene.skins) {
        Box all;
        for (const std::size_t joint : skin.joints) all.add(scene.rest_world[joint].origin());
        for (const std::size_t joint : skin.joints) {
            boxes[tops[joint]].add(all.low());
            boxes[tops[joint]].add(all.high());
        }
    }
    std::vector<double> sizes(scene.nodes.size());
    for (std::size_t node = 0; node < tops.size(); ++node) {
        if (tops[node] != none) sizes[node] = boxes[tops[node]].diagonal();
    }
    return sizes;
}

bool is_shorter(const Vec3& value, const Vec3& rest, Path path) {
    if (path == Path::translation) return length(value) < noticeably_shorter * length(rest);
    for (std::size_t k = 0; k < 3; ++k) {
        if (std::abs(value[k]) < noticeably_shorter * std::abs(rest[k])) return true;
    }
    return false;
}

}  // namespace

std::vector<double> bare_reaches(const Scene& scene, std::span<const Body> bodies, const Tolerance& min_reach) {
    std::vector<bool> carries(scene.nodes.size());
    for (const Body& body : bodies) {
        for (const std::size_t bone : body.carriers()) carries[body.bones()[bone].node] = true;
    }
    carries = with_ancestors(scene, std::move(carries));
    const std::vector<bool> joints = joint_nodes(scene);
    std::vector<double> reaches = skeleton_sizes(scene, joints);
    for (std::size_t node = 0; node < reaches.size(); ++node) {
        const double reach = min_reach.distance(reaches[node]);
        reaches[node] = joints[node] && !carries[node] && std::isfinite(reach) ? reach : 0;
    }
    return reaches;
}

bool shortens_reach(const Scene& scene, const Clip& clip) {
    const std::vector<Channel> channels = scene.posing_channels(clip);
    std::vector<std::size_t> turning;
    for (const Channel& channel : channels) {
        if (channel.path == Path::rotation) turning.push_back(channel.node);
    }
    if (turning.empty()) return false;
    std::ranges::sort(turning);
    const auto is_lever = [&](std::size_t node) {
        for (node = scene.nodes[node].parent; node != none; node = scene.nodes[node].parent) {
            if (std::ranges::binary_search(turning, node)) return true;
        }
        return false;
    };
    return std::ranges::any_of(channels, [&](const Channel& channel) {
        if (channel.path != Path::scale && (channel.path != Path::translation || !is_lever(channel.node))) return false;
        const Node& node = scene.nodes[channel.node];
        const Curve curve = scene.curve(clip.samplers[channel.sampler]);
        for (std::size_t key = 0; key < curve.key_count(); ++key) {
            if (is_shorter(curve.key_vector(key), channel.path == Path::scale ? node.scale : node.translation,
                           channel.path))
                return true;
        }
        return false;
    });
}

}  // namespace cubewarp
