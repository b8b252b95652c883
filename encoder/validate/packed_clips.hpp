// What CUBEWARP_packed_clips asks of an animation, and of the table in its payload.
#pragma once

#include <map>
#include <vector>

#include "decoder/codec/clips/table.hpp"
#include "decoder/gltf/json.hpp"
#include "encoder/validate/validate.hpp"

namespace cubewarp {

// Of each sound payload of mode CLIP, by view.
using ClipTables = std::map<std::size_t, std::vector<clips::ChannelEntry>>;

// The JSON's structure is known to be sound.
void check_packed_clips(const Json& root, const ClipTables& tables, std::vector<Finding>& findings);

}  // namespace cubewarp
