#include "decoder/scene/links.hpp"

#include <charconv>
#include <optional>

#include "decoder/scene/hierarchy.hpp"

namespace cubewarp {
namespace {

// MSFT_lod lists nodes that are in no tree. An engine shows one in place of its main node, under the same parent.
// Returns the main node of each level.
std::vector<std::size_t> adopt_levels_of_detail(const Json& root, Scene& scene) {
    std::vector<std::size_t> main_nodes(scene.nodes.size(), none);
    NodeGroups trees(scene.nodes.size());
    for (std::size_t node = 0; node < scene.nodes.size(); ++node) {
        if (scene.nodes[node].parent != none) trees.join(node, scene.nodes[node].parent);
    }
    for (std::size_t node = 0; node < scene.nodes.size(); ++node) {
        const Json* levels = extension(array_member(root, "nodes")[node], "MSFT_lod");
        if (levels == nullptr) continue;
        const std::size_t parent = scene.nodes[node].parent;
        for (const Json& id : array_member(*levels, "ids")) {
            if (!id.is_number() ||
                !(id.get<double>() >= 0 && id.get<double>() < static_cast<double>(scene.nodes.size())))
                continue;
            const auto level = id.get<std::size_t>();
            if (scene.nodes[level].parent != none || trees.leader_of(node) == trees.leader_of(level)) continue;
            main_nodes[level] = node;
            if (parent == none) continue;
            scene.nodes[level].parent = parent;
            scene.nodes[parent].children.push_back(level);
            trees.join(level, parent);
        }
    }
    return main_nodes;
}

void mark_shown(const Json& root, std::span<const std::size_t> main_nodes, Scene& scene) {
    std::vector<bool> listed(scene.nodes.size());
    bool any = false;
    for (const Json& json : array_member(root, "scenes")) {
        for (const Json& node : array_member(json, "nodes")) {
            if (!node.is_number_unsigned() || node.get<std::size_t>() >= listed.size()) continue;
            listed[node.get<std::size_t>()] = any = true;
        }
    }
    if (!any) return;
    for (std::size_t node = 0; node < listed.size(); ++node) {
        if (main_nodes[node] != none && listed[main_nodes[node]]) listed[node] = true;
    }
    listed = with_descendants(scene, std::move(listed));
    for (std::size_t node = 0; node < listed.size(); ++node) scene.nodes[node].shown = listed[node];
}

// Takes `prefix` and the number after it off the text.
std::optional<std::size_t> take_index(std::string_view& text, std::string_view prefix) {
    if (!text.starts_with(prefix)) return std::nullopt;
    std::size_t index = 0;
    const auto [end, error] = std::from_chars(text.data() + prefix.size(), text.data() + text.size(), index);
    if (error != std::errc()) return std::nullopt;
    text.remove_prefix(static_cast<std::size_t>(end - text.data()));
    return index;
}

void follow_weight_pointer(const Json& root, std::string_view aim, std::size_t sampler, const Scene& scene,
                           Clip& clip) {
    const std::optional<std::size_t> node = take_index(aim, "/nodes/");
    const std::optional<std::size_t> mesh = node ? std::nullopt : take_index(aim, "/meshes/");
    const std::size_t weight = take_index(aim, "/weights/").value_or(none);
    const bool is_weights = weight != none ? aim.empty() : mesh && aim == "/weights";
    if (!is_weights) return;

    const auto add = [&](std::size_t index) {
        const std::size_t own = scene.nodes[index].mesh;
        if (own == none || scene.meshes[own].primitives.empty()) return;
        if (weight == none || weight < scene.meshes[own].primitives.front().target_positions.size())
            clip.weight_pointers.push_back({sampler, index, Path::weights, weight});
    };
    if (node && *node < scene.nodes.size()) add(*node);
    // A mesh's weights are the default of every node that has none of its own.
    for (std::size_t index = 0; mesh && index < scene.nodes.size(); ++index) {
        if (scene.nodes[index].mesh == *mesh && member(array_member(root, "nodes")[index], "weights") == nullptr)
            add(index);
    }
}

}  // namespace

void link_nodes(const Json& root, Scene& scene) {
    std::vector<Node>& nodes = scene.nodes;
    for (std::size_t node = 0; node < nodes.size(); ++node) {
        for (const std::size_t child : array_member(array_member(root, "nodes")[node], "children")) {
            nodes[child].parent = node;
            nodes[node].children.push_back(child);
        }
    }
    const std::vector<std::size_t> main_nodes = adopt_levels_of_detail(root, scene);

    for (std::size_t node = 0; node < nodes.size(); ++node) {
        if (nodes[node].parent == none) scene.parents_first.push_back(node);
    }
    scene.rest_world.resize(nodes.size());
    for (std::size_t next = 0; next < scene.parents_first.size(); ++next) {
        const std::size_t index = scene.parents_first[next];
        Node& node = nodes[index];
        node.order = next;
        scene.rest_world[index] = node.parent == none ? node.rest : scene.rest_world[node.parent] * node.rest;
        scene.parents_first.insert(scene.parents_first.end(), node.children.begin(), node.children.end());
    }
    mark_shown(root, main_nodes, scene);
}

void follow_weight_pointers(const Json& root, Scene& scene) {
    for (std::size_t index = 0; index < scene.clips.size(); ++index) {
        Clip& clip = scene.clips[index];
        const auto channels = array_member(array_member(root, "animations")[index], "channels");
        for (std::size_t i = 0; i < clip.channels.size(); ++i) {
            if (clip.channels[i].path != Path::other) continue;
            const Json* target = member(channels[i], "target");
            if (const Json* pointer = target != nullptr ? extension(*target, "KHR_animation_pointer") : nullptr)
                follow_weight_pointer(root, text(*pointer, "pointer"), clip.channels[i].sampler, scene, clip);
        }
    }
}

}  // namespace cubewarp
