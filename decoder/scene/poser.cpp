#include "decoder/scene/poser.hpp"

#include <algorithm>
#include <utility>

#include "decoder/math/affine_product.hpp"

namespace cubewarp {

Poser::Poser(const Scene& scene, const Clip& clip, std::span<const Accessor* const> outputs, Channels channels)
    : scene_(scene), slots_(scene.nodes.size(), still) {
    const std::vector<Channel> posing = scene.posing_channels(clip);
    find_moving(posing);
    for (const Channel& channel : posing) {
        if (channels != Channels::all && (channel.path == Path::translation || channel.path == Path::scale)) continue;
        const Sampler& sampler = clip.samplers[channel.sampler];
        const Accessor* other = outputs.empty() ? nullptr : outputs[channel.sampler];
        const Curve curve = other != nullptr ? scene.curve(sampler, *other) : scene.curve(sampler);
        Animated& animated = animated_at(channel.node);
        if (channel.weight != none) {
            animated.single_weights.emplace_back(channel.weight, curve);
            animated.weights.resize(std::max(animated.weights.size(), channel.weight + 1));
            continue;
        }
        animated.curves[static_cast<std::size_t>(channel.path)] = curve;
        if (channel.path == Path::weights)
            animated.weights.resize(std::max(animated.weights.size(), curve.weight_count()));
    }
    for (Animated& animated : animated_) drop_constant_curves(animated);
}

void Poser::find_moving(std::span<const Channel> channels) {
    const auto add = [&](std::size_t node) {
        if (moves(node)) return;
        slots_[node] = 0;
        moving_.push_back(node);
    };
    for (const Channel& channel : channels) add(channel.node);
    for (std::size_t next = 0; next < moving_.size(); ++next) {  // NOLINT(modernize-loop-convert): the list grows.
        for (const std::size_t child : scene_.nodes[moving_[next]].children) add(child);
    }
    std::ranges::sort(moving_, {}, [&](std::size_t node) { return scene_.nodes[node].order; });
    for (const std::size_t node : moving_) {
        slots_[node] = static_cast<std::uint32_t>(local_.size());
        local_.push_back(scene_.nodes[node].rest);
        world_.push_back(scene_.rest_world[node]);
    }
    animated_of_.assign(moving_.size(), none);
}

Poser::Animated& Poser::animated_at(std::size_t node) {
    std::size_t& index = animated_of_[slots_[node]];
    if (index == none) {
        index = animated_.size();
        const Node& rest = scene_.nodes[node];
        animated_.push_back({slots_[node], {}, {}, rest.weights, rest.translation, rest.scale, rest.rotation});
    }
    return animated_[index];
}

// Exporters key every channel of every joint, and most never change.
void Poser::drop_constant_curves(Animated& animated) {
    auto& [translation, rotation, scale, weights] = animated.curves;
    if (!translation && !rotation && !scale) return;
    if (translation && translation->is_constant<3>())
        animated.translation = std::exchange(translation, {})->key_vector(0);
    if (rotation && rotation->is_constant<4>()) animated.rotation = std::exchange(rotation, {})->key_rotation(0);
    if (scale && scale->is_constant<3>()) animated.scale = std::exchange(scale, {})->key_vector(0);
    local_[animated.slot] = Affine::from(animated.translation, animated.rotation, animated.scale);
}

// In separate loops, no node waits for the one before it until the last.
[[gnu::flatten, gnu::noinline]] void Poser::pose(double seconds) {
    for (Animated& animated : animated_) {
        auto& [translation, rotation, scale, weights] = animated.curves;
        if (translation) animated.translation = translation->vector(seconds);
        if (rotation) animated.rotation = rotation->rotation(seconds);
        if (scale) animated.scale = scale->vector(seconds);
        if (weights) weights->weights(seconds, std::span(animated.weights).first(weights->weight_count()));
        for (auto& [index, curve] : animated.single_weights) curve.weights(seconds, {&animated.weights[index], 1});
    }
    for (const Animated& animated : animated_) {
        const auto& [translation, rotation, scale, weights] = animated.curves;
        if (translation || rotation || scale)
            local_[animated.slot] = Affine::from(animated.translation, animated.rotation, animated.scale);
    }
    for (std::size_t slot = 0; slot < moving_.size(); ++slot) {
        const std::size_t parent = scene_.nodes[moving_[slot]].parent;
        if (parent == none) {
            world_[slot] = local_[slot];
        } else {
            multiply_into(world(parent), local_[slot], world_[slot]);
        }
    }
}

std::span<const double> Poser::weights(std::size_t node) const {
    const std::size_t index = moves(node) ? animated_of_[slots_[node]] : none;
    return index == none ? scene_.nodes[node].weights : animated_[index].weights;
}

}  // namespace cubewarp
