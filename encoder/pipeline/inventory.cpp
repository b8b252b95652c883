#include "encoder/pipeline/inventory.hpp"

#include <algorithm>
#include <map>
#include <optional>

#include "decoder/codec/meshes/contents.hpp"
#include "decoder/codec/modes.hpp"
#include "decoder/gltf/packed_clips.hpp"
#include "encoder/pipeline/encode.hpp"
#include "encoder/rewrite/compact_clips.hpp"
#include "encoder/support/table.hpp"

namespace cubewarp {
namespace {

// A payload of mode CLIP counts its decoded words, but its keys say more.
void describe_clip(const View& view, Json& payload) {
    const std::vector<clips::ChannelEntry> table = clip_table(view);
    std::uint64_t keys = 0;
    for (const clips::ChannelEntry& entry : table) keys += entry.key_count;
    const auto stored_as = [&](clips::Storage storage) {
        return std::ranges::count(table, storage, &clips::ChannelEntry::storage);
    };
    set(payload, "items", keys);
    set(payload, "channels", std::ssize(table) - stored_as(clips::Storage::absent));
    set(payload, "resting_channels", stored_as(clips::Storage::rest));
}

// One of mode MESH counts words too.
void describe_mesh(const View& view, Json& payload) {
    meshes::MeshCounts counts;
    counts.add(view.payload);
    set(payload, "items", counts.vertices);
    set(payload, "views", 1);
    set(payload, "parts", counts.parts);
    set(payload, "vertices", counts.vertices);
    set(payload, "triangles", counts.triangles);
}

Json payloads_of(const Document& document) {
    Json payloads = Json::array();
    std::map<const std::uint8_t*, std::size_t> listed_meshes;  // Their places in that list.
    for (std::size_t i = 0; i < document.views.size(); ++i) {
        const View& view = document.views[i];
        PayloadInfo info;
        if (view.compression != cubewarp_extension || inspect_payload(view.payload, info) != Status::ok) continue;
        if (info.mode == Mode::mesh) {
            if (const auto [listed, is_new] = listed_meshes.emplace(view.payload.data(), payloads.size()); !is_new) {
                set(payloads[listed->second], "views", uint_member(payloads[listed->second], "views") + 1);
                continue;
            }
        }
        payloads.push_back({{"view", i},
                            {"mode", mode_name(info.mode)},
                            {"layout", info.layout == Layout::packed ? "packed" : "stream"},
                            {"format", info.format == Format::float32 ? "float32" : "snorm16"},
                            {"items", info.count},
                            {"bytes", view.payload.size()},
                            {"decoded_bytes", info.decoded_size}});
        if (info.mode == Mode::clip) describe_clip(view, payloads.back());
        if (info.mode == Mode::mesh) describe_mesh(view, payloads.back());
    }
    return payloads;
}

// What `encode` would code with no options.
Json codable_of(const Document& document, const Scene& scene) {
    Findings findings;
    for (const auto& kind : kinds_for({})) kind->find({document, scene}, findings);
    std::map<Topic, Tally> tallies;
    for (const Findings::Codable& found : findings.codable) {
        tallies[found.topic].items += found.items;
        for (const std::size_t accessor : found.accessors)
            tallies[found.topic].bytes_before += stored_size(document, scene.accessors[accessor]);
    }
    Json codable = Json::object();
    for (const auto& [topic, tally] : tallies)
        set(codable, info_of(topic).key, {{"items", tally.items}, {"bytes", tally.bytes_before}});
    return codable;
}

std::string joined(const Json& names) {
    std::string list;
    for (const Json& name : names) list += (list.empty() ? "" : ", ") + in_quotes(name.get<std::string>());
    return list;
}

}  // namespace

Json take_inventory(const Document& document, const std::string& file) {
    const Scene scene(document);
    const std::optional<Document> packed = with_clips_packed(document);
    const Document& stored = packed ? *packed : document;
    std::size_t meshopt_bytes = 0;
    for (const View& view : document.views)
        meshopt_bytes += view.compression == cubewarp_extension ? 0 : view.payload.size();
    Json clips = Json::array();
    for (const Clip& clip : scene.clips) clips.push_back(clip.name);
    return {{"file", file},
            {"bytes", document.file_bytes},
            {"binary_bytes", stored.stored_bytes()},
            {"meshopt_bytes", meshopt_bytes},
            {"nodes", scene.nodes.size()},
            {"meshes", scene.meshes.size()},
            {"clips", clips},
            {"extensions_used", stored.json.value("extensionsUsed", Json::array())},
            {"extensions_required", stored.json.value("extensionsRequired", Json::array())},
            {"payloads", payloads_of(document)},
            {"not_yet_coded", codable_of(document, scene)}};
}

std::string inventory_text(const Json& inventory) {
    std::map<std::string, std::array<std::size_t, 3>> groups;
    std::size_t packed_clips = 0;
    std::size_t channels = 0;
    std::size_t resting = 0;
    meshes::MeshCounts packed_meshes;
    for (const Json& payload : inventory["payloads"]) {
        packed_clips += member(payload, "channels") != nullptr ? 1 : 0;
        channels += uint_member(payload, "channels");
        resting += uint_member(payload, "resting_channels");
        packed_meshes.parts += uint_member(payload, "parts");
        packed_meshes.vertices += uint_member(payload, "vertices");
        packed_meshes.triangles += uint_member(payload, "triangles");
        const std::string kind = std::string(text(payload, "mode")) + ", " + std::string(text(payload, "layout")) +
                                 ", " + std::string(text(payload, "format"));
        auto& [views, count, bytes] = groups[kind];
        views += uint_member(payload, "views", 1);
        count += uint_member(payload, "items");
        bytes += uint_member(payload, "bytes");
    }

    std::vector<std::vector<std::string>> rows{{"", "views", "items", "bytes", "bits/item"}};
    const auto add_row = [&](const std::string& title, const std::string& views, std::size_t count, std::size_t bytes) {
        rows.push_back({title, views, with_commas(count), with_commas(bytes),
                        significant(8.0 * static_cast<double>(bytes) / static_cast<double>(count))});
    };
    for (const auto& [kind, sums] : groups) add_row("coded " + kind, with_commas(sums[0]), sums[1], sums[2]);
    for (const Topic topic : all_topics()) {
        if (const Json* codable = member(inventory["not_yet_coded"], info_of(topic).key)) {
            add_row(std::string(info_of(topic).title) + ", not yet coded", "", uint_member(*codable, "items"),
                    uint_member(*codable, "bytes"));
        }
    }
    if (inventory["meshopt_bytes"] != 0)
        rows.push_back({"meshopt views", "", "", with_commas(inventory["meshopt_bytes"])});
    rows.push_back({"all views", "", "", with_commas(inventory["binary_bytes"])});
    rows.push_back({"whole model", "", "", with_commas(inventory["bytes"])});

    std::string lines = std::string(text(inventory, "file")) + ": nodes " + with_commas(inventory["nodes"]) +
                        ", meshes " + with_commas(inventory["meshes"]) + ", clips " +
                        with_commas(inventory["clips"].size()) + "\n";
    if (packed_clips > 0) {
        lines += "packed clips " + with_commas(packed_clips) + ", with channels " + with_commas(channels) +
                 ", of which at rest " + with_commas(resting) + "\n";
    }
    if (packed_meshes.parts > 0) {
        lines += "packed mesh parts " + with_commas(packed_meshes.parts) + ", with vertices " +
                 with_commas(packed_meshes.vertices) + ", and triangles " + with_commas(packed_meshes.triangles) + "\n";
    }
    if (!inventory["extensions_used"].empty()) lines += "uses " + joined(inventory["extensions_used"]) + "\n";
    if (!inventory["extensions_required"].empty())
        lines += "requires " + joined(inventory["extensions_required"]) + "\n";
    return lines + format_table(rows, "lrrrr");
}

}  // namespace cubewarp
