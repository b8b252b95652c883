#include "encoder/measure/match.hpp"

#include <algorithm>
#include <map>
#include <numeric>

namespace cubewarp {
namespace {

// Items of one name pair off in order.
template <class Item>
std::vector<std::size_t> by_name(const std::vector<Item>& source, const std::vector<Item>& result, bool nameless_too) {
    std::multimap<std::string_view, std::size_t> free;
    for (std::size_t i = 0; i < result.size(); ++i) {
        if (nameless_too || !result[i].name.empty()) free.emplace(result[i].name, i);
    }
    std::vector<std::size_t> matches;
    for (const Item& item : source) {
        const auto found = free.lower_bound(item.name);
        const bool matched = found != free.end() && found->first == item.name;
        matches.push_back(matched ? found->second : none);
        if (matched) free.erase(found);
    }
    return matches;
}

void pair_clip(const Scene& source, const Scene& result, const Match& match, std::size_t clip, Path path,
               std::span<const std::size_t> source_nodes, ChannelPairs& found) {
    const Clip& before = source.clips[clip];
    const Clip& after = result.clips[match.clips[clip]];
    // A node should have one channel for each path. If it has more, they pair off in order.
    std::multimap<std::size_t, const Sampler*> unpaired;
    for (const Channel& channel : after.channels) {
        if (channel.path == path && result.playable(after, channel))
            unpaired.emplace(channel.node, &after.samplers[channel.sampler]);
    }
    for (const Channel& channel : before.channels) {
        if (channel.path != path || !source.playable(before, channel)) continue;
        const std::size_t node = channel.node == none ? none : match.nodes[channel.node];
        ChannelPair pair{{.clip = clip, .node = channel.node}, node, &before.samplers[channel.sampler]};
        if (node == none && channel.node != none) {
            found.unmatched.push_back(pair.place);
            continue;
        }
        if (const auto other = unpaired.lower_bound(node); other != unpaired.end() && other->first == node) {
            pair.after = other->second;
            unpaired.erase(other);
        }
        if (pair.after != nullptr || node != none) found.pairs.push_back(pair);
    }
    for (const auto& [node, sampler] : unpaired) {
        if (node == none || source_nodes[node] == none) continue;
        found.pairs.push_back({{.clip = clip, .node = source_nodes[node]}, node, nullptr, sampler});
    }
}

}  // namespace

Match match_scenes(const Scene& source, const Scene& result) {
    Match match{by_name(source.clips, result.clips, true), by_name(source.nodes, result.nodes, false)};
    match.same_nodes = std::ranges::equal(source.nodes, result.nodes, [](const Node& a, const Node& b) {
        return a.name == b.name && a.parent == b.parent;
    });
    if (match.same_nodes) std::iota(match.nodes.begin(), match.nodes.end(), 0);
    // A joint without a name still has its place in a skin.
    for (std::size_t skin = 0; skin < std::min(source.skins.size(), result.skins.size()); ++skin) {
        const std::vector<std::size_t>& joints = source.skins[skin].joints;
        if (joints.size() != result.skins[skin].joints.size()) continue;
        for (std::size_t i = 0; i < joints.size(); ++i) {
            if (match.nodes[joints[i]] == none) match.nodes[joints[i]] = result.skins[skin].joints[i];
        }
    }
    return match;
}

ChannelPairs pair_channels(const Scene& source, const Scene& result, const Match& match, Path path) {
    std::vector<std::size_t> source_nodes(result.nodes.size(), none);
    for (std::size_t node = 0; node < match.nodes.size(); ++node) {
        if (match.nodes[node] != none) source_nodes[match.nodes[node]] = node;
    }
    ChannelPairs found;
    for (std::size_t clip = 0; clip < source.clips.size(); ++clip) {
        if (match.clips[clip] != none) {
            pair_clip(source, result, match, clip, path, source_nodes, found);
        } else {
            found.unmatched.push_back({.clip = clip});
        }
    }
    return found;
}

}  // namespace cubewarp
