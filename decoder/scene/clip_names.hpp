// Clips may share a name, and then the name picks the first of them.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "decoder/gltf/json.hpp"

namespace cubewarp {

// What a command that picks a clip by this name should warn of: one thing, or nothing.
template <class Clips>
std::vector<std::string> clip_name_warnings(const Clips& clips, std::string_view wanted) {
    std::vector<std::size_t> named;
    for (std::size_t i = 0; i < clips.size(); ++i) {
        if (!wanted.empty() && clips[i].name == wanted) named.push_back(i);
    }
    if (named.size() < 2) return {};
    return {std::to_string(named.size()) + " clips are named " + in_quotes(wanted) +
            ", and this is the first, number " + std::to_string(named[0]) +
            "; choose another by its number, as in --clip " + std::to_string(named[1])};
}

}  // namespace cubewarp
