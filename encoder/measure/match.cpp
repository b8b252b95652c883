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

}  // namespace cubewarp
