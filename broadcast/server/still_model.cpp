#include "broadcast/server/still_model.hpp"

#include "decoder/gltf/assemble.hpp"
#include "decoder/gltf/references.hpp"
#include "encoder/rewrite/storage.hpp"

namespace cubewarp::broadcast {
namespace {

// The accessors of clips are most of a many-clip file's JSON. One that an unknown extension may name keeps its index.
void drop_unused_accessors(Document& document, Storage& storage) {
    const auto accessors = array_member(document.json, "accessors");
    std::vector<bool> used(accessors.size());
    for_each_reference(document.json, "accessors", [&](const Json& index) { used[index.get<std::size_t>()] = true; });
    for (const auto& entry : storage.unknown().accessors) used[entry.first] = true;
    const std::size_t pinned_end =
        storage.unknown().accessors.empty() ? 0 : storage.unknown().accessors.rbegin()->first + 1;

    // An unused accessor below a pinned one cannot go, so it shrinks to a placeholder.
    Json kept = Json::array();
    std::vector<std::size_t> new_index(accessors.size());
    for (std::size_t i = 0; i < accessors.size(); ++i) {
        if (!used[i]) {
            const Accessor accessor(document, i);
            for (const Run& run : {accessor.dense, accessor.sparse_indices, accessor.sparse_values}) {
                if (run.view != Run::no_view) storage.release(run.view, run.view);
            }
            accessors[i] = {{"componentType", Component::float32}, {"count", 1}, {"type", "SCALAR"}};
        }
        new_index[i] = kept.size();
        if (used[i] || i < pinned_end) kept.push_back(std::move(accessors[i]));
    }
    document.json["accessors"] = std::move(kept);
    for_each_reference(document.json, "accessors", [&](Json& index) { index = new_index[index.get<std::size_t>()]; });
}

// Takes the views of mode VERTICES out of the model.
std::vector<TileSet> take_tiles(Document& document, Storage& storage) {
    std::map<std::size_t, TileSet> by_view;
    for (std::size_t view = 0; view < document.views.size(); ++view) {
        TileSet tiles{document.views[view].payload, {}, {}, {}};
        if (document.views[view].compression != cubewarp_extension || storage.unknown().views.contains(view)) continue;
        const auto keep = [&](const vertices::TileBlock& block) {
            tiles.blocks.push_back(block);
            return Status::ok;
        };
        if (vertices::parse_header(tiles.payload, tiles.header) != Status::ok ||
            vertices::for_each_block(tiles.header, tiles.payload, keep) != Status::ok)
            continue;
        storage.release(view, view);
        by_view.emplace(view, std::move(tiles));
    }
    const auto accessors = array_member(document.json, "accessors");
    for (std::size_t i = 0; i < accessors.size(); ++i) {
        const auto found = by_view.find(uint_member(accessors[i], "bufferView", Run::no_view));
        if (found == by_view.end()) continue;
        found->second.accessors.push_back({i, uint_member(accessors[i], "byteOffset")});
        for (const char* key : {"bufferView", "byteOffset"}) accessors[i].erase(key);
    }
    std::vector<TileSet> sets(by_view.size());
    std::ranges::transform(by_view, sets.begin(), [](auto& entry) { return std::move(entry.second); });
    return sets;
}

}  // namespace

StillModel make_still_model(Document document) {
    document.json.erase("animations");
    Storage storage(document);
    drop_unused_accessors(document, storage);
    std::vector<TileSet> tiles = take_tiles(document, storage);
    storage.reclaim();
    embed_images(document);
    const std::size_t count = array_member(document.json, "accessors").size();
    for (const char* list : {"accessors", "bufferViews"}) {
        if (array_member(document.json, list).empty()) document.json.erase(list);
    }
    const Assembly assembly = assemble(document);
    return {Bytes(make_glb(document, assembly.binary).flatten()), count, std::move(tiles)};
}

}  // namespace cubewarp::broadcast
