#include "viewer/visibility.hpp"

#include <algorithm>

#include "decoder/scene/hierarchy.hpp"

namespace cubewarp::viewer {

bool switches_visibility(const Json& json, const Channel& channel) {
    const Json* pointer = extension(*member(json, "target"), "KHR_animation_pointer");
    return pointer != nullptr && channel.node != none &&
           text(*pointer, "pointer") == pointer_to("nodes", channel.node) + "/extensions/KHR_node_visibility/visible";
}

Visibility::Visibility(const Json& root, const Scene& scene) {
    for (const Json& node : array_member(root, "nodes")) {
        const Json* visibility = extension(node, "KHR_node_visibility");
        const Json* visible = visibility != nullptr ? member(*visibility, "visible") : nullptr;
        hides_.push_back(visible != nullptr && *visible == false);
    }
    for (std::size_t clip = 0; clip < scene.clips.size(); ++clip) {
        const auto channels = array_member(array_member(root, "animations")[clip], "channels");
        for (std::size_t i = 0; i < channels.size(); ++i) {
            const Channel& channel = scene.clips[clip].channels[i];
            const Sampler& sampler = scene.clips[clip].samplers[channel.sampler];
            if (!switches_visibility(channels[i], channel) || !scene.has(sampler.input, 1) ||
                !scene.has(sampler.output, 1))
                continue;
            Switch keys{clip, channel.node, scene.accessors[sampler.input].read<float>(),
                        scene.accessors[sampler.output].read<float>()};
            if (keys.times.size() == keys.values.size()) switches_.push_back(std::move(keys));
        }
    }
}

std::vector<bool> Visibility::hidden_at(const Scene& scene, std::size_t clip, double seconds) const {
    std::vector<bool> hidden = hides_;
    for (const Switch& keys : switches_) {
        if (keys.clip != clip) continue;
        const auto passed = std::ranges::count_if(keys.times, [&](float time) { return time <= seconds; });
        hidden[keys.node] = keys.values[std::max<std::size_t>(passed, 1) - 1] == 0;
    }
    return with_descendants(scene, std::move(hidden));
}

std::vector<bool> Visibility::always_hidden(const Scene& scene) const {
    std::vector<bool> hidden = hides_;
    for (const Switch& keys : switches_) hidden[keys.node] = false;
    return with_descendants(scene, std::move(hidden));
}

}  // namespace cubewarp::viewer
