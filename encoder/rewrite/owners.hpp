// Who needs each accessor and view: the model before it can be shown, one clip, or several.
#pragma once

#include <cstddef>
#include <vector>

#include "decoder/gltf/json.hpp"

namespace cubewarp {

using Owner = std::size_t;
using Owners = std::vector<Owner>;

constexpr Owner the_model = 0;
constexpr Owner several_clips = 1;

constexpr Owner owner_for_clip(std::size_t clip) {
    return clip + 2;
}

constexpr std::size_t clip_of(Owner owner) {
    return owner - owner_for_clip(0);
}

// By index. Neither changes the document.
Owners accessor_owners(Json& root);
Owners view_owners(Json& root);

}  // namespace cubewarp
