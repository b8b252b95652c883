#include "encoder/pipeline/inventory.hpp"

#include <map>

#include "decoder/codec/modes.hpp"
#include "encoder/pipeline/encode.hpp"
#include "encoder/support/table.hpp"

namespace cubewarp {
namespace {

Json payloads_of(const Document& document) {
    Json payloads = Json::array();
    for (std::size_t i = 0; i < document.views.size(); ++i) {
        const View& view = document.views[i];
        PayloadInfo info;
        if (view.compression != cubewarp_extension || inspect_payload(view.payload, info) != Status::ok) continue;
        payloads.push_back({{"view", i},
                            {"mode", mode_name(info.mode)},
                            {"layout", info.layout == Layout::packed ? "packed" : "stream"},
                            {"format", info.format == Format::float32 ? "float32" : "snorm16"},
                            {"items", info.count},
                            {"bytes", view.payload.size()},
                            {"decoded_bytes", info.decoded_size}});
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
    std::size_t meshopt_bytes = 0;
    for (const View& view : document.views)
        meshopt_bytes += view.compression == cubewarp_extension ? 0 : view.payload.size();
    Json clips = Json::array();
    for (const Clip& clip : scene.clips) clips.push_back(clip.name);
    return {{"file", file},
            {"bytes", document.file_bytes},
            {"binary_bytes", document.stored_bytes()},
            {"meshopt_bytes", meshopt_bytes},
            {"nodes", scene.nodes.size()},
            {"meshes", scene.meshes.size()},
            {"clips", clips},
            {"extensions_used", document.json.value("extensionsUsed", Json::array())},
            {"extensions_required", document.json.value("extensionsRequired", Json::array())},
            {"payloads", payloads_of(document)},
            {"not_yet_coded", codable_of(document, scene)}};
}

std::string inventory_text(const Json& inventory) {
    std::map<std::string, std::array<std::size_t, 3>> groups;
    for (const Json& payload : inventory["payloads"]) {
        const std::string kind = std::string(text(payload, "mode")) + ", " + std::string(text(payload, "layout")) +
                                 ", " + std::string(text(payload, "format"));
        auto& [views, count, bytes] = groups[kind];
        ++views;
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
    if (!inventory["extensions_used"].empty()) lines += "uses " + joined(inventory["extensions_used"]) + "\n";
    if (!inventory["extensions_required"].empty())
        lines += "requires " + joined(inventory["extensions_required"]) + "\n";
    return lines + format_table(rows, "lrrrr");
}

}  // namespace cubewarp
