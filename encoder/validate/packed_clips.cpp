// Looks at a clip as it is stored. What its keys must be is in decoded.cpp, which sees it expanded.
#include "encoder/validate/packed_clips.hpp"

#include <algorithm>
#include <string>
#include <utility>

#include "decoder/gltf/packed_clips.hpp"
#include "encoder/validate/schema.hpp"

namespace cubewarp {
namespace {

bool says_mode_clip(const Json& root, std::size_t view) {
    const Json* place = extension(array_member(root, "bufferViews")[view], cubewarp_extension);
    return place != nullptr && text(*place, "mode") == "CLIP";
}

// Each of these two returns what is wrong, or nothing.
std::string stand_in_fault(const Json& root, const Json& clip, bool loses_channels) {
    const auto channels = array_member(clip, "channels");
    const auto samplers = array_member(clip, "samplers");
    const auto has_last_sampler = [&](const Json& channel) {
        return uint_member(channel, "sampler") + 1 == samplers.size();
    };
    if (channels.empty() || !has_last_sampler(channels.back()) || std::ranges::count_if(channels, has_last_sampler) > 1)
        return "the last channel, and no other, must have the last sampler";

    // Otherwise a loader without the extension could show the model without its clips.
    if (loses_channels && member(*member(channels.back(), "target"), "node") == nullptr)
        return "the last channel is a stand-in, and must have a node so that no loader skips it";
    for (const char* key : {"input", "output"}) {
        const Json& accessor = array_member(root, "accessors")[uint_member(samplers.back(), key)];
        if (member(accessor, "bufferView") == nullptr || !says_mode_clip(root, uint_member(accessor, "bufferView")))
            return "the last sampler is a stand-in, and its " + std::string(key) + " must read a view of mode CLIP";
    }
    return "";
}

std::string table_fault(const Json& root, const Json& clip, const std::vector<clips::ChannelEntry>& table) {
    if (table.empty()) return "its payload has no channels";
    const auto listed = std::ranges::count(table, 1, &clips::ChannelEntry::listed);
    const auto in_json = std::ssize(array_member(clip, "channels")) - 1;
    if (listed != in_json) {
        return "its payload expects " + std::to_string(listed) + " channels before the stand-in, and the JSON has " +
               std::to_string(in_json);
    }
    for (std::size_t i = 0; i < table.size(); ++i) {
        if (table[i].listed != 0 || table[i].node < array_member(root, "nodes").size()) continue;
        return "channel " + std::to_string(i) + " of its payload refers to " + pointer_to("nodes", table[i].node) +
               ", which does not exist";
    }
    return "";
}

}  // namespace

void check_packed_clips(const Json& root, const ClipTables& tables, std::vector<Finding>& findings) {
    bool required = std::ranges::count(array_member(root, "extensionsRequired"), Json(packed_clips_extension)) > 0;
    const auto animations = array_member(root, "animations");
    for (std::size_t i = 0; i < animations.size(); ++i) {
        const Json* packing = extension(animations[i], packed_clips_extension);
        if (packing == nullptr) continue;
        const std::string pointer = extension_pointer("animations", i, packed_clips_extension);
        if (!std::exchange(required, true))
            findings.push_back({"NOT_REQUIRED", pointer, "is not listed in extensionsRequired"});

        const std::size_t view = uint_member(*packing, "bufferView");
        if (!says_mode_clip(root, view)) {
            findings.push_back(
                {"CLIP_VIEW", pointer + "/bufferView", pointer_to("bufferViews", view) + " is not of mode CLIP"});
        }
        const bool loses_channels =
            tables.contains(view) && std::ranges::count(tables.at(view), 0, &clips::ChannelEntry::listed) > 0;
        if (std::string stand_in = stand_in_fault(root, animations[i], loses_channels); !stand_in.empty()) {
            findings.push_back({"CLIP_STAND_IN", pointer_to("animations", i), std::move(stand_in)});
        } else if (tables.contains(view)) {
            std::string table = table_fault(root, animations[i], tables.at(view));
            if (!table.empty()) findings.push_back({"CLIP_CHANNELS", pointer, std::move(table)});
        }
    }
}

}  // namespace cubewarp
