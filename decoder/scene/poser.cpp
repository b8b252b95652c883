#include "decoder/scene/poser.hpp"

#include <utility>

namespace cubewarp {

std::vector<Affine> rest_pose(const Scene& scene) {
    std::vector<Affine> world(scene.nodes.size());
    for (const std::size_t i : scene.parents_first) {
        const Node& node = scene.nodes[i];
        world[i] = node.parent == none ? node.rest : world[node.parent] * node.rest;
    }
    return world;
}

Poser::Poser(const Scene& scene, const Clip& clip, std::span<const Accessor* const> outputs)
    : scene_(scene), slot_(scene.nodes.size(), none), moves_(scene.nodes.size()), world_(rest_pose(scene)) {
    for (const Channel& channel : clip.channels) {
        if (channel.node == none || !scene.playable(clip, channel)) continue;
        if (slot_[channel.node] == none) {
            slot_[channel.node] = animated_.size();
            const Node& node = scene.nodes[channel.node];
            animated_.push_back({channel.node, {}, node.weights, node.translation, node.scale, node.rotation});
        }
        const Sampler& sampler = clip.samplers[channel.sampler];
        Animated& animated = animated_[slot_[channel.node]];
        const Accessor* other = outputs.empty() ? nullptr : outputs[channel.sampler];
        animated[channel.path] = other != nullptr ? scene.curve(sampler, *other) : scene.curve(sampler);
        if (channel.path == Path::weights) animated.weights.resize(animated[Path::weights]->weight_count());
    }
    for (const Node& node : scene.nodes) local_.push_back(node.rest);
    for (const std::size_t i : scene.parents_first) {
        const std::size_t parent = scene.nodes[i].parent;
        moves_[i] = slot_[i] != none || (parent != none && moves_[parent]);
        if (moves_[i]) moving_.push_back(i);
        if (slot_[i] != none) drop_constant_curves(i);
    }
}

// Exporters key every channel of every joint, and most never change.
void Poser::drop_constant_curves(std::size_t node) {
    Animated& animated = animated_[slot_[node]];
    auto& [translation, rotation, scale, weights] = animated.curves;
    if (!translation && !rotation && !scale) return;
    if (translation && translation->is_constant<3>())
        animated.translation = std::exchange(translation, {})->key_vector(0);
    if (rotation && rotation->is_constant<4>()) animated.rotation = std::exchange(rotation, {})->key_rotation(0);
    if (scale && scale->is_constant<3>()) animated.scale = std::exchange(scale, {})->key_vector(0);
    local_[node] = Affine::from(animated.translation, animated.rotation, animated.scale);
}

// In separate loops, no node waits for the one before it until the last.
[[gnu::flatten, gnu::noinline]] void Poser::pose(double seconds) {
    for (Animated& animated : animated_) {
        auto& [translation, rotation, scale, weights] = animated.curves;
        if (translation) animated.translation = translation->vector(seconds);
        if (rotation) animated.rotation = rotation->rotation(seconds);
        if (scale) animated.scale = scale->vector(seconds);
        if (weights) weights->weights(seconds, animated.weights);
    }
    for (const Animated& animated : animated_) {
        const auto& [translation, rotation, scale, weights] = animated.curves;
        if (!translation && !rotation && !scale) continue;
        local_[animated.node] = Affine::from(animated.translation, animated.rotation, animated.scale);
    }
    for (const std::size_t i : moving_) {
        const std::size_t parent = scene_.nodes[i].parent;
        world_[i] = parent == none ? local_[i] : world_[parent] * local_[i];
    }
}

std::span<const double> Poser::weights(std::size_t node) const {
    return slot_[node] == none ? scene_.nodes[node].weights : animated_[slot_[node]].weights;
}

}  // namespace cubewarp
