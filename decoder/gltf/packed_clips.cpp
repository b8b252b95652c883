#include "decoder/gltf/packed_clips.hpp"

#include <algorithm>
#include <cassert>
#include <cmath>
#include <map>
#include <set>

#include <cubewarp/codec.hpp>
#include <cubewarp/error.hpp>

#include "decoder/gltf/accessor.hpp"
#include "decoder/gltf/references.hpp"

namespace cubewarp {
namespace {

using clips::ChannelEntry;

// About what the JSON of one channel, its sampler and its accessors takes in memory.
constexpr std::uint64_t bytes_of_a_channel = 1500;

// Builds an object without the copies and look-ups that the library's own list would make. A file has thousands.
template <class... Members>
Json object_of(Members&&... members) {
    Json json = Json::object();
    auto& object = json.get_ref<Json::object_t&>();
    object.reserve(sizeof...(members));
    (object.Json::object_t::Container::emplace_back(members.first, std::move(members.second)), ...);
    return json;
}

class ClipExpander {
  public:
    ClipExpander(Document& document, std::uint64_t max_bytes) : document_(document), bytes_left_(max_bytes) {}

    // Takes the stand-in channel and sampler off the clip, and returns the view of its payload.
    std::size_t take_stand_in(std::size_t index) {
        Json& clip = array_member(document_.json, "animations")[index];
        const std::size_t view = uint_member(*extension(clip, packed_clips_extension), "bufferView");
        if (!holds_clip(document_.views[view]))
            throw packing_fault(index, pointer_to("bufferViews", view) + " holds no payload of mode CLIP");
        check_stand_in(clip, index);
        const auto samplers = array_member(clip, "samplers");

        for (const char* key : {"input", "output"}) stand_ins_.insert(uint_member(samplers.back(), key));
        for (const char* key : {"channels", "samplers"}) member(clip, key)->get_ref<Json::array_t&>().pop_back();
        remove_extension(clip, packed_clips_extension);
        return view;
    }

    // They go only from the end, where the encoder puts them, so that no other index changes.
    void drop_stand_in_accessors() {
        for_each_reference(document_.json, "accessors",
                           [&](const Json& index) { stand_ins_.erase(index.get<std::size_t>()); });
        auto& accessors = member(document_.json, "accessors")->get_ref<Json::array_t&>();
        while (stand_ins_.contains(accessors.size() - 1)) accessors.pop_back();
    }

    void expand(std::size_t index, std::size_t view) {
        const std::vector<ChannelEntry> table = clip_table(document_.views[view]);
        spend(bytes_of_a_channel * table.size(), index);
        Json& clip = array_member(document_.json, "animations")[index];
        const auto listed = array_member(clip, "channels");
        if (std::ranges::count(table, 1, &ChannelEntry::listed) != std::ssize(listed))
            throw packing_fault(index, "its payload expects another number of channels in the JSON");

        Json channels = Json::array();
        Json& samplers = *member(clip, "samplers");
        in_view_.clear();
        auto next_listed = listed.begin();
        for (const ChannelEntry& entry : table) {
            if (entry.listed != 0) {
                channels.push_back(std::move(*next_listed++));
                continue;
            }
            if (entry.node >= array_member(document_.json, "nodes").size())
                throw packing_fault(
                    index, "a channel refers to " + pointer_to("nodes", entry.node) + ", which does not exist");
            Json target = object_of(std::pair("node", entry.node),
                                    std::pair("path", property_names[static_cast<std::size_t>(entry.property)]));
            channels.push_back(
                object_of(std::pair("sampler", samplers.size()), std::pair("target", std::move(target))));
            const std::size_t input = times_accessor(entry, view, index);
            const std::size_t output = entry.has_values() ? values_accessor(entry, view) : rest_accessor(entry, index);
            samplers.push_back(
                object_of(std::pair("input", input), std::pair("output", output),
                          std::pair("interpolation", easing_names[static_cast<std::size_t>(entry.easing)])));
        }
        set(clip, "channels", std::move(channels));
    }

    void add_rest_view() {
        const auto bytes = bytes_of(rest_floats_);
        if (!bytes.empty()) document_.add_view({Bytes(std::vector(bytes.begin(), bytes.end())), {}, {}});
    }

  private:
    void spend(std::uint64_t bytes, std::size_t clip) {
        if (bytes > bytes_left_)
            throw packing_fault(clip, "its channels would take the decoded model over the limit on its size");
        bytes_left_ -= bytes;
    }

    std::size_t add_accessor(std::size_t view, std::size_t offset, std::uint64_t floats, std::size_t width) {
        constexpr std::array<std::string_view, 5> types{"", "SCALAR", "", "VEC3", "VEC4"};
        Json& accessors = *member(document_.json, "accessors");
        accessors.push_back(object_of(std::pair("bufferView", view), std::pair("byteOffset", offset),
                                      std::pair("componentType", static_cast<unsigned>(Component::float32)),
                                      std::pair("count", floats / width), std::pair("type", types[width])));
        return accessors.size() - 1;
    }

    std::size_t times_accessor(const ChannelEntry& entry, std::size_t view, std::size_t clip) {
        if (const auto known = in_view_.find(entry.times); known != in_view_.end()) return known->second;
        // Any number of clips may name one payload, and each reads its times again.
        spend(entry.key_count * sizeof(float), clip);
        const std::size_t index = in_view_[entry.times] = add_accessor(view, entry.times, entry.key_count, 1);
        const std::vector<float> times = Accessor(document_, index).read<float>();
        if (!std::ranges::all_of(times, [](float time) { return std::isfinite(time); }))
            throw packing_fault(clip, "a key time is not finite");
        Json& accessor = array_member(document_.json, "accessors")[index];
        set(accessor, "min", Json::array({std::ranges::min(times)}));
        set(accessor, "max", Json::array({std::ranges::max(times)}));
        return index;
    }

    std::size_t values_accessor(const ChannelEntry& entry, std::size_t view) {
        if (const auto known = in_view_.find(entry.values); known != in_view_.end()) return known->second;
        const std::size_t width = entry.property == clips::Property::weights ? 1 : entry.width;
        return in_view_[entry.values] = add_accessor(view, entry.values, entry.key_count * entry.key_floats(), width);
    }

    // They all share the view that add_rest_view() will append.
    std::size_t rest_accessor(const ChannelEntry& entry, std::size_t clip) {
        const auto [known, is_new] =
            at_rest_.try_emplace({entry.node, entry.property, entry.key_count, entry.key_floats()});
        if (!is_new) return known->second;
        spend(entry.key_count * entry.key_floats() * sizeof(float), clip);
        const std::vector<float> keys = rest_keys(array_member(document_.json, "nodes")[entry.node], entry);
        known->second =
            add_accessor(document_.views.size(), rest_floats_.size() * sizeof(float), keys.size(), entry.width);
        rest_floats_.insert(rest_floats_.end(), keys.begin(), keys.end());
        return known->second;
    }

    Document& document_;
    std::uint64_t bytes_left_;
    std::set<std::size_t> stand_ins_;
    std::map<std::uint32_t, std::size_t> in_view_;  // The accessors of the clip in hand, by offset.
    std::map<std::tuple<std::uint32_t, clips::Property, std::uint32_t, std::uint64_t>, std::size_t> at_rest_;
    std::vector<float> rest_floats_;
};

}  // namespace

Error packing_fault(std::size_t clip, const std::string& cause) {
    return {pointer_to("animations", clip) + "/extensions/" + std::string(packed_clips_extension), cause};
}

void check_stand_in(const Json& clip, std::size_t index) {
    const auto channels = array_member(clip, "channels");
    const auto is_stand_in = [last = array_member(clip, "samplers").size() - 1](const Json& channel) {
        return uint_member(channel, "sampler") == last;
    };
    if (channels.empty() || !is_stand_in(channels.back()) || std::ranges::count_if(channels, is_stand_in) > 1)
        throw packing_fault(index, "the last channel, and no other, must have the last sampler");
}

bool holds_clip(const View& view) {
    PayloadInfo info;
    return view.compression == cubewarp_extension && inspect_payload(view.payload, info) == Status::ok &&
           info.mode == Mode::clip;
}

std::vector<ChannelEntry> clip_table(const View& view) {
    assert(holds_clip(view));
    std::vector<ChannelEntry> table(clips::entry_at<clips::TableHeader>(view.data, 0).channel_count);
    for (std::size_t i = 0; i < table.size(); ++i)
        table[i] = clips::entry_at<ChannelEntry>(view.data, clips::channel_offset(i));
    return table;
}

std::vector<float> rest_value(const Json& node, clips::Property property) {
    assert(property != clips::Property::weights);
    if (const Json* stated = member(node, property_names[static_cast<std::size_t>(property)]))
        return stated->get<std::vector<float>>();
    if (property == clips::Property::rotation) return {0, 0, 0, 1};
    const float each = property == clips::Property::scale ? 1 : 0;
    return {each, each, each};
}

std::vector<float> rest_keys(const Json& node, const ChannelEntry& channel) {
    const std::vector<float> value = rest_value(node, channel.property);
    std::vector<float> keys(channel.key_count * channel.key_floats());
    const std::size_t in_key = channel.easing == clips::Easing::cubic ? value.size() : 0;
    for (std::size_t key = 0; key < channel.key_count; ++key)
        std::ranges::copy(value, &keys[key * channel.key_floats() + in_key]);
    return keys;
}

void expand_packed_clips(Document& document, std::uint64_t max_bytes) {
    ClipExpander expander(document, max_bytes);
    std::vector<std::pair<std::size_t, std::size_t>> packed;  // Clips, and their views.
    const auto animations = array_member(document.json, "animations");
    for (std::size_t clip = 0; clip < animations.size(); ++clip) {
        const Json* packing = extension(animations[clip], packed_clips_extension);
        if (packing != nullptr) packed.emplace_back(clip, expander.take_stand_in(clip));
    }
    for (const char* list : {"extensionsUsed", "extensionsRequired"})
        document.list_extension(list, packed_clips_extension, false);
    if (packed.empty()) return;

    expander.drop_stand_in_accessors();
    for (const auto& [clip, view] : packed) expander.expand(clip, view);
    expander.add_rest_view();
}

}  // namespace cubewarp
