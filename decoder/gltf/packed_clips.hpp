// CUBEWARP_packed_clips: an animation whose channels are in a payload of mode CLIP, and not in the JSON.
//
// It is expanded as the file is read, so that everything else sees ordinary channels, samplers and accessors. Those
// read the payload's view, which stays as it is. encoder/rewrite/compact_clips.hpp is the way back.
#pragma once

#include <cubewarp/error.hpp>
#include <string_view>
#include <vector>

#include "decoder/codec/clips/table.hpp"
#include "decoder/gltf/document.hpp"

namespace cubewarp {

constexpr std::string_view packed_clips_extension = "CUBEWARP_packed_clips";

// By clips::Property and clips::Easing.
constexpr std::array<std::string_view, 4> property_names{"translation", "rotation", "scale", "weights"};
constexpr std::array<std::string_view, 3> easing_names{"LINEAR", "STEP", "CUBICSPLINE"};

Error packing_fault(std::size_t clip, const std::string& cause);

// Throws unless the last channel of this packed animation, which is number `index`, is its stand-in.
void check_stand_in(const Json& clip, std::size_t index);

bool holds_clip(const View& view);

// The view must hold a clip.
std::vector<clips::ChannelEntry> clip_table(const View& view);

// A node's translation, rotation or scale, as its JSON or glTF's default gives it.
std::vector<float> rest_value(const Json& node, clips::Property property);

// All that the output of a channel of Storage::rest holds.
std::vector<float> rest_keys(const Json& node, const clips::ChannelEntry& channel);

// Throws if a clip does not fit its payload, or if what it adds would take more than `max_bytes`.
void expand_packed_clips(Document& document, std::uint64_t max_bytes);

}  // namespace cubewarp
