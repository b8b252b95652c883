#include "viewer/visibility.hpp"

#include <algorithm>
#include <charconv>

namespace cubewarp::viewer {
namespace {

std::vector<bool> with_all_below(const Scene& scene, std::vector<bool> hidden) {
    for (const std::size_t node : scene.parents_first) {
        if (const std::size_t parent = scene.nodes[node].parent; parent != none && hidden[parent]) hidden[node] = true;
    }
    return hidden;
}

}  // namespace

std::size_t switched_node(const Json& channel, std::size_t node_count) {
    constexpr std::string_view start = "/nodes/";
    const Json* pointer = extension(*member(channel, "target"), "KHR_animation_pointer");
    const std::string_view aim = pointer != nullptr ? text(*pointer, "pointer") : "";
    if (!aim.starts_with(start)) return none;
    std::size_t node = none;
    const char* last = aim.data() + aim.size();
    const std::string_view rest(std::from_chars(aim.data() + start.size(), last, node).ptr, last);
    return rest == "/extensions/KHR_node_visibility/visible" && node < node_count ? node : none;
}

Visibility::Visibility(const Json& root, const Scene& scene) {
    for (const Json& node : array_member(root, "nodes")) {
        const Json* visibility = extension(node, "KHR_node_visibility");
        const Json* visible = visibility != nullptr ? member(*visibility, "visible") : nullptr;
        hides_.push_back(visible != nullptr && *visible == false);
    }
    for (std::size_t clip = 0; clip < scene.clips.size(); ++clip) {
        for (const Json& channel : array_member(array_member(root, "animations")[clip], "channels")) {
            const std::size_t node = switched_node(channel, hides_.size());
            const Sampler& sampler = scene.clips[clip].samplers[uint_member(channel, "sampler")];
            if (node == none || !scene.has(sampler.input, 1) || !scene.has(sampler.output, 1)) continue;
            Switch keys{clip, node, scene.accessors[sampler.input].read<float>(),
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
    return with_all_below(scene, std::move(hidden));
}

std::vector<bool> Visibility::always_hidden(const Scene& scene) const {
    std::vector<bool> hidden = hides_;
    for (const Switch& keys : switches_) hidden[keys.node] = false;
    return with_all_below(scene, std::move(hidden));
}

}  // namespace cubewarp::viewer
