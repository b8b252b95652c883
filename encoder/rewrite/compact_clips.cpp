#include "encoder/rewrite/compact_clips.hpp"

#include <algorithm>
#include <map>
#include <optional>

#include "decoder/gltf/packed_clips.hpp"
#include "decoder/gltf/references.hpp"
#include "encoder/rewrite/storage.hpp"

namespace cubewarp {
namespace {

bool has_only(const Json& object, std::initializer_list<std::string_view> keys) {
    return std::ranges::all_of(object.get_ref<const Json::object_t&>(),
                               [&](const auto& entry) { return std::ranges::count(keys, entry.first) > 0; });
}

class ClipCompactor {
  public:
    explicit ClipCompactor(Document& document)
        : document_(document), released_(array_member(document.json, "accessors").size()) {}

    // The view whose table describes the clip, if there is one.
    std::optional<std::size_t> matching_view(const Json& clip) const {
        if (extension(clip, packed_clips_extension) != nullptr || !unknown_extension_on(clip).empty())
            return std::nullopt;
        for (const Json& sampler : array_member(clip, "samplers")) {
            const std::size_t view = uint_member(
                array_member(document_.json, "accessors")[uint_member(sampler, "input")], "bufferView", Run::no_view);
            if (view == Run::no_view || !holds_clip(document_.views[view])) continue;
            const auto matches = [&](const clips::ChannelEntry& entry, const Json& channel) {
                return entry.listed != 0 || describes(entry, view, clip, channel);
            };
            if (!std::ranges::equal(clip_table(document_.views[view]), array_member(clip, "channels"), matches)) break;
            return view;
        }
        return std::nullopt;
    }

    void remove_channels(Json& clip, std::size_t view) {
        const std::vector<clips::ChannelEntry> table = clip_table(document_.views[view]);
        const auto channels = array_member(clip, "channels");
        const auto samplers = array_member(clip, "samplers");
        std::vector<bool> goes(samplers.size());
        for (const bool listed : {false, true}) {
            for (std::size_t i = 0; i < table.size(); ++i) {
                if ((table[i].listed != 0) == listed) goes[uint_member(channels[i], "sampler")] = !listed;
            }
        }

        Json kept_samplers = Json::array();
        std::vector<std::size_t> new_index(samplers.size());
        for (std::size_t i = 0; i < samplers.size(); ++i) {
            new_index[i] = kept_samplers.size();
            if (!goes[i]) {
                kept_samplers.push_back(std::move(samplers[i]));
                continue;
            }
            for (const char* key : {"input", "output"}) released_[uint_member(samplers[i], key)] = true;
        }
        Json kept_channels = Json::array();
        for (std::size_t i = 0; i < table.size(); ++i) {
            if (table[i].listed == 0) continue;
            set(channels[i], "sampler", new_index[uint_member(channels[i], "sampler")]);
            kept_channels.push_back(std::move(channels[i]));
        }
        set(clip, "channels", std::move(kept_channels));
        set(clip, "samplers", std::move(kept_samplers));
        clip["extensions"][std::string(packed_clips_extension)] = {{"bufferView", view}};
    }

    // Those that nothing else uses. Any below one that must keep its index stay too.
    void drop_accessors(Storage& storage, std::size_t successor) {
        for_each_reference(document_.json, "accessors",
                           [&](const Json& index) { released_[index.get<std::size_t>()] = false; });
        const auto& pinned = storage.unknown().accessors;
        const std::size_t first_free = pinned.empty() ? 0 : pinned.rbegin()->first + 1;

        const auto accessors = array_member(document_.json, "accessors");
        Json kept = Json::array();
        std::vector<std::size_t> new_index(accessors.size());
        for (std::size_t i = 0; i < accessors.size(); ++i) {
            new_index[i] = kept.size();
            if (!released_[i] || i < first_free) {
                kept.push_back(std::move(accessors[i]));
            } else if (const std::size_t view = uint_member(accessors[i], "bufferView");
                       !holds_clip(document_.views[view])) {
                storage.release(view, successor);
            }
        }
        set(document_.json, "accessors", std::move(kept));
        for_each_reference(document_.json, "accessors",
                           [&](Json& index) { index = new_index[index.get<std::size_t>()]; });
    }

  private:
    bool describes(const clips::ChannelEntry& entry, std::size_t view, const Json& clip, const Json& channel) const {
        if (!table_can_hold(document_.json, clip, channel)) return false;
        const Json& target = *member(channel, "target");
        const Json& sampler = array_member(clip, "samplers")[uint_member(channel, "sampler")];
        const std::string_view easing =
            member(sampler, "interpolation") != nullptr ? text(sampler, "interpolation") : easing_names[0];
        if (uint_member(target, "node") != entry.node ||
            text(target, "path") != property_names[static_cast<std::size_t>(entry.property)] ||
            easing != easing_names[static_cast<std::size_t>(entry.easing)])
            return false;

        const auto reads = [&](const Accessor& accessor, std::size_t offset, std::uint64_t floats) {
            return accessor.dense.view == view && accessor.dense.offset == offset &&
                   accessor.component == Component::float32 && !accessor.is_sparse() &&
                   accessor.count * accessor.width == floats;
        };
        const Accessor output(document_, uint_member(sampler, "output"));
        if (!reads(Accessor(document_, uint_member(sampler, "input")), entry.times, entry.key_count)) return false;
        if (entry.has_values()) return reads(output, entry.values, entry.key_count * entry.key_floats());
        return output.has_view() &&
               output.read<float>() == rest_keys(array_member(document_.json, "nodes")[entry.node], entry);
    }

    Document& document_;
    std::vector<bool> released_;  // By accessor.
};

// glTF wants a channel in every clip. This one's sampler reads a payload, so that a loader which ignores the extension
// fails, and does not show a model without its clips. three.js skips a channel that has no node, so it takes the target
// of a channel in the table. If all of those are listed, such a loader misses none.
void add_stand_ins(Document& document, std::span<Json* const> packed, std::size_t first_view) {
    Json& accessors = *member(document.json, "accessors");
    const auto add_accessor = [&](std::size_t view, std::uint32_t count, std::string_view type) {
        accessors.push_back(
            {{"bufferView", view}, {"componentType", Component::float32}, {"count", count}, {"type", type}});
        return accessors.size() - 1;
    };
    const std::size_t input = add_accessor(first_view, 1, "SCALAR");
    for (const char* key : {"min", "max"}) set(accessors[input], key, Json::array({0}));

    std::map<std::pair<std::uint32_t, std::string_view>, std::size_t> outputs;  // By count and type.
    for (Json* clip : packed) {
        const std::size_t view = uint_member(*extension(*clip, packed_clips_extension), "bufferView");
        const std::vector<clips::ChannelEntry> table = clip_table(document.views[view]);
        Json target{{"path", "weights"}};
        std::pair<std::uint32_t, std::string_view> shape{1, "SCALAR"};
        if (const auto entry = std::ranges::find(table, 0, &clips::ChannelEntry::listed); entry != table.end()) {
            target = {{"node", entry->node}, {"path", property_names[static_cast<std::size_t>(entry->property)]}};
            shape = {1, entry->width == 4 ? "VEC4" : "VEC3"};
            if (entry->property == clips::Property::weights) shape = {entry->width, "SCALAR"};
        }
        if (!outputs.contains(shape)) outputs[shape] = add_accessor(view, shape.first, shape.second);
        Json& samplers = *member(*clip, "samplers");
        member(*clip, "channels")->push_back({{"sampler", samplers.size()}, {"target", std::move(target)}});
        samplers.push_back({{"input", input}, {"output", outputs[shape]}});
    }
    // In the order that they have once the file has been read and written again.
    for (const char* list : {"extensionsUsed", "extensionsRequired"}) {
        for (const std::string_view name : {cubewarp_extension, packed_clips_extension})
            document.list_extension(list, name, true);
    }
}

}  // namespace

bool table_can_hold(const Json& root, const Json& clip, const Json& channel) {
    const Json& target = *member(channel, "target");
    const Json& sampler = array_member(clip, "samplers")[uint_member(channel, "sampler")];
    const auto is_plain = [&](const char* key) {
        return has_only(
            array_member(root, "accessors")[uint_member(sampler, key)],
            {"bufferView", "byteOffset", "componentType", "count", "type", "min", "max", "normalized", "sparse"});
    };
    const bool names_easing = member(sampler, "interpolation") == nullptr ||
                              std::ranges::count(easing_names, text(sampler, "interpolation")) > 0;
    return has_only(channel, {"sampler", "target"}) && has_only(target, {"node", "path"}) &&
           member(target, "node") != nullptr && has_only(sampler, {"input", "output", "interpolation"}) &&
           names_easing && is_plain("input") && is_plain("output");
}

std::optional<Document> with_clips_packed(const Document& document) {
    // A file with a fallback has its channels spelled out.
    if (std::ranges::none_of(document.views, holds_clip) ||
        !document.lists_extension("extensionsRequired", cubewarp_extension))
        return std::nullopt;
    Document stored = document;
    compact_clips(stored);
    return stored;
}

void compact_clips(Document& document) {
    if (std::ranges::none_of(document.views, holds_clip)) return;
    ClipCompactor compactor(document);
    std::vector<Json*> packed;
    std::size_t first_view = 0;
    for (Json& clip : array_member(document.json, "animations")) {
        const std::optional<std::size_t> view = compactor.matching_view(clip);
        if (!view) continue;
        if (packed.empty()) first_view = *view;
        packed.push_back(&clip);
        compactor.remove_channels(clip, *view);
    }
    if (packed.empty()) return;

    Storage storage(document);
    compactor.drop_accessors(storage, first_view);
    add_stand_ins(document, packed, first_view);
    storage.reclaim();
}

}  // namespace cubewarp
