#include "encoder/measure/poser.hpp"

#include <algorithm>
#include <set>

namespace cubewarp {

std::vector<Affine> rest_pose(const Scene& scene) {
    std::vector<Affine> world(scene.nodes.size());
    for (const std::size_t i : scene.parents_first) {
        const Node& node = scene.nodes[i];
        world[i] = node.parent == none ? node.rest : world[node.parent] * node.rest;
    }
    return world;
}

Poser::Poser(const Scene& scene, const Clip& clip)
    : scene_(scene), slot_(scene.nodes.size(), none), moves_(scene.nodes.size()), world_(rest_pose(scene)) {
    for (const Channel& channel : clip.channels) {
        if (channel.node == none || !scene.playable(clip, channel)) continue;
        if (slot_[channel.node] == none) {
            slot_[channel.node] = animated_.size();
            animated_.push_back({{}, scene.nodes[channel.node].weights});
        }
        const Sampler& sampler = clip.samplers[channel.sampler];
        Animated& animated = animated_[slot_[channel.node]];
        animated[channel.path] = scene.curve(sampler);
        if (channel.path != Path::weights) continue;
        const std::size_t per_key = scene.accessors[sampler.output].count / scene.accessors[sampler.input].count;
        animated.weights.resize(per_key / (sampler.interpolation == Interpolation::cubic ? 3 : 1));
    }
    for (const Node& node : scene.nodes) local_.push_back(node.rest);
    for (const std::size_t i : scene.parents_first) {
        const std::size_t parent = scene.nodes[i].parent;
        moves_[i] = slot_[i] != none || (parent != none && moves_[parent]);
        if (moves_[i]) moving_.push_back(i);
    }
}

void Poser::replace_rotation(std::size_t node, const Curve& curve) {
    animated_[slot_[node]][Path::rotation] = curve;
}

void Poser::pose(double seconds) {
    for (const std::size_t i : moving_) {
        const Node& node = scene_.nodes[i];
        if (slot_[i] != none) {
            Animated& animated = animated_[slot_[i]];
            auto& [translation, rotation, scale, weights] = animated.curves;
            if (weights) weights->weights(seconds, animated.weights);
            if (translation || rotation || scale) {
                local_[i] = Affine::from(translation ? translation->vector(seconds) : node.translation,
                                         rotation ? rotation->rotation(seconds) : node.rotation,
                                         scale ? scale->vector(seconds) : node.scale);
            }
        }
        world_[i] = node.parent == none ? local_[i] : world_[node.parent] * local_[i];
    }
}

std::span<const double> Poser::weights(std::size_t node) const {
    return slot_[node] == none ? scene_.nodes[node].weights : animated_[slot_[node]].weights;
}

SampleTimes::SampleTimes(const Scene& scene, const Clip& clip) {
    std::set<std::size_t> inputs;
    std::size_t channel_keys = 0;
    for (const Channel& channel : clip.channels) {
        if (!scene.playable(clip, channel)) continue;
        const Accessor& times = scene.accessors[clip.samplers[channel.sampler].input];
        channel_keys += times.count;
        if (!inputs.insert(clip.samplers[channel.sampler].input).second) continue;
        std::vector<float> more = times.read<float>();
        std::erase_if(more, [](float time) { return !std::isfinite(time); });
        if (keys_.empty()) {
            keys_ = std::move(more);
        } else if (more != keys_) {
            keys_.insert(keys_.end(), more.begin(), more.end());
        }
    }
    if (!std::ranges::is_sorted(keys_)) std::ranges::sort(keys_);
    keys_.erase(std::unique(keys_.begin(), keys_.end()), keys_.end());
    // Where many channels each have times of their own, posing all of them at every one would be quadratic.
    keep_evenly(keys_, std::max<std::size_t>(4096, 64 * channel_keys / std::max<std::size_t>(1, clip.channels.size())));

    steps_.assign(keys_.size(), 2);
    for (const Channel& channel : clip.channels) {
        if (channel.path == Path::rotation && scene.playable(clip, channel)) {
            refine(scene.curve(clip.samplers[channel.sampler]));
        }
    }
}

void SampleTimes::refine(const Curve& rotations) {
    constexpr double step_degrees = 15;
    if (rotations.interpolation() == Interpolation::step) return;
    const double slow = std::cos(step_degrees / degrees_per_radian);
    std::size_t at = 0;
    for (std::size_t key = 0; key + 1 < rotations.key_count(); ++key) {
        const Vec4 from = rotations.key_rotation(key);
        const Vec4 to = rotations.key_rotation(key + 1);
        // Its tangents can take a cubic curve anywhere, so it counts as a half turn.
        const bool cubic = rotations.interpolation() == Interpolation::cubic;
        if (!cubic && !(std::abs(dot(from, to)) < slow)) continue;
        const double start = rotations.time(key);
        const double end = rotations.time(key + 1);
        const double degrees_per_second = (cubic ? 180 : rotation_degrees(from, to)) / (end - start);
        for (; at + 1 < keys_.size() && keys_[at] < end; ++at) {
            const double halves = std::ceil(degrees_per_second * (keys_[at + 1] - keys_[at]) / (2 * step_degrees));
            if (keys_[at + 1] <= start || !(halves > 1)) continue;
            steps_[at] = std::max(steps_[at], static_cast<std::uint8_t>(2 * std::min(halves, 6.0)));
        }
    }
}

std::vector<double> SampleTimes::between(std::size_t first, std::size_t end) const {
    std::vector<double> times;
    for (std::size_t key = first; key < end; ++key) {
        times.push_back(keys_[key]);
        if (key + 1 == keys_.size()) break;
        const double duration = static_cast<double>(keys_[key + 1]) - keys_[key];
        for (unsigned step = 1; step < steps_[key]; ++step) times.push_back(keys_[key] + duration * step / steps_[key]);
    }
    return times;
}

}  // namespace cubewarp
