// A flipbook's motion is in its morph targets, not in its keys, so the targets must be sent as the clip plays. A key
// shows the targets that it gives a weight, and those lie in blocks of wavelet tiles, each of which decodes by itself.
#include "broadcast/server/tiles.hpp"

#include "decoder/gltf/uri.hpp"
#include "encoder/codec/byte_writer.hpp"

namespace cubewarp::broadcast {

std::vector<std::set<TileCutter::TileId>> TileCutter::tiles_of_targets(const Json& mesh, const Document& document,
                                                                       const Scene& scene) const {
    std::vector<std::set<TileId>> tiles;
    for (const Json& primitive : array_member(mesh, "primitives")) {
        const auto targets = array_member(primitive, "targets");
        tiles.resize(std::max(tiles.size(), targets.size()));
        for (std::size_t target = 0; target < targets.size(); ++target) {
            for (const std::size_t index : targets[target]) {
                const Run& run = scene.accessors[index].dense;
                const auto holds = [&](const TileSet& set) {
                    return run.view != Run::no_view && set.payload.data() == document.views[run.view].payload.data();
                };
                const auto set = std::ranges::find_if(sets_, holds);
                if (set == sets_.end()) continue;
                for (std::size_t i = 0; i < set->blocks.size(); ++i) {
                    const std::size_t start = set->blocks[i].first_frame * set->header.frame_size();
                    const std::size_t end = start + set->blocks[i].frame_count * set->header.frame_size();
                    if (run.offset < end && run.end() > start) tiles[target].emplace(set - sets_.begin(), i);
                }
            }
        }
    }
    return tiles;
}

TileCutter::TileCutter(const Document& document, const Scene& scene, const Clip& clip, std::span<const TileSet> sets)
    : sets_(sets) {
    for (const Channel& channel : clip.channels) {
        if (sets.empty() || channel.path != Path::weights || channel.node == none || !scene.playable(clip, channel))
            continue;
        if (scene.nodes[channel.node].mesh == none) continue;
        const auto by_target =
            tiles_of_targets(array_member(document.json, "meshes")[scene.nodes[channel.node].mesh], document, scene);
        const Sampler& sampler = clip.samplers[channel.sampler];
        const std::vector<float> weights = scene.accessors[sampler.output].read<float>();
        const std::size_t width = scene.curve(sampler).weight_count();
        ChannelTiles shown{scene.accessors[sampler.input].read<float>(), {}};
        shown.tiles.resize(shown.times.size());
        for (std::size_t i = 0; i < weights.size(); ++i) {
            const std::size_t target = i % width;
            if (weights[i] == 0 || target >= by_target.size()) continue;
            // Not i / width, since a cubic key has its tangents too.
            const std::size_t key = i * shown.times.size() / weights.size();
            shown.tiles[key].insert(by_target[target].begin(), by_target[target].end());
        }
        channels_.push_back(std::move(shown));
    }
}

std::set<float> TileCutter::changes() const {
    std::set<float> times;
    for (const ChannelTiles& channel : channels_) {
        for (std::size_t key = 1; key < channel.times.size(); ++key) {
            if (!std::ranges::includes(channel.tiles[key - 1], channel.tiles[key])) times.insert(channel.times[key]);
        }
    }
    return times;
}

void TileCutter::cut(TimeSlot& slot, bool is_last, std::vector<std::uint8_t>& block) const {
    if (sets_.empty()) return;
    std::set<TileId> shown;
    for (const ChannelTiles& channel : channels_) {
        const auto [first, count] = keys_of_slot(channel.times, slot);
        for (std::size_t key = first; key < first + count; ++key) {
            const bool starts_next_slot = !is_last && key != first && channel.times[key] == slot.end_seconds;
            if (!starts_next_slot) {
                shown.insert(channel.tiles[key].begin(), channel.tiles[key].end());
            } else if (!std::ranges::includes(shown, channel.tiles[key])) {
                // The fade towards this key needs the next block.
                slot.alone_seconds = std::min(slot.alone_seconds, std::max(slot.start_seconds, channel.times[key - 1]));
            }
        }
    }
    write_varint(block, static_cast<std::uint32_t>(shown.size()));
    for (const auto& [set, index] : shown) {
        const vertices::TileBlock& tiles = sets_[set].blocks[index];
        write_varint(block, static_cast<std::uint32_t>(set));
        write_varint(block, tiles.first_frame);
        block.insert(block.end(), tiles.bytes.begin(), tiles.bytes.end());
    }
}

void TileCutter::describe(Json& manifest) const {
    std::set<TileId> shown;
    for (const ChannelTiles& channel : channels_) {
        for (const std::set<TileId>& tiles : channel.tiles) shown.insert(tiles.begin(), tiles.end());
    }
    Json list = Json::array();
    for (const TileSet& tiles : sets_) {
        Json unshown = Json::array();
        for (std::size_t i = 0; i < tiles.blocks.size(); ++i) {
            if (!shown.contains({list.size(), i}))
                unshown.push_back({tiles.blocks[i].first_frame, make_data_uri(tiles.blocks[i].bytes)});
        }
        list.push_back({{"header", make_data_uri(tiles.header.bytes)},
                        {"accessors", tiles.accessors},
                        {"unshown", std::move(unshown)}});
    }
    set(manifest, "tiles", std::move(list));
}

}  // namespace cubewarp::broadcast
