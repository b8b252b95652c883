// Which of a flipbook's blocks of tiles each moment of a clip shows.
#pragma once

#include <set>
#include <utility>
#include <vector>

#include "broadcast/protocol/schedule.hpp"
#include "broadcast/server/still_model.hpp"
#include "decoder/scene/scene.hpp"

namespace cubewarp::broadcast {

class TileCutter {
  public:
    TileCutter(const Document& document, const Scene& scene, const Clip& clip, std::span<const TileSet> sets);

    // When a block of tiles first shows. Cutting the clip there sends each only once.
    std::set<float> changes() const;

    // Appends the slot's tiles to its block. Those that only its last instant shows are left to the next, if there is
    // one.
    void cut(TimeSlot& slot, bool is_last, std::vector<std::uint8_t>& block) const;

    // Adds "tiles" to a manifest, with the blocks that the clip never shows.
    void describe(Json& manifest) const;

  private:
    using TileId = std::pair<std::size_t, std::size_t>;  // A set, and one of its blocks.

    // What one channel of morph weights shows.
    struct ChannelTiles {
        std::vector<float> times;
        std::vector<std::set<TileId>> tiles;  // By key.
    };

    // By morph target.
    std::vector<std::set<TileId>> tiles_of_targets(const Json& mesh, const Document& document,
                                                   const Scene& scene) const;

    std::span<const TileSet> sets_;
    std::vector<ChannelTiles> channels_;
};

}  // namespace cubewarp::broadcast
