// Quantises one tile, so that every sample decodes within its own limit.
#pragma once

#include <optional>
#include <vector>

#include "decoder/codec/stream/residual_code.hpp"
#include "decoder/codec/vertices/tile.hpp"

namespace cubewarp::wavelet {

// A value for each frame and trajectory.
using Plane = std::array<std::array<float, vertices::tile_side>, vertices::tile_side>;

struct Tile {
    vertices::Rows<float> samples{};  // A row for each frame. Places outside the extent are zero.
    Plane limits{};                   // How far each sample may move. They are above zero inside the extent.
    vertices::TileExtent extent;
};

struct FittedTile {
    int step_code = 0;
    unsigned axes = 0;                       // Into Shear::orders.
    std::vector<stream::IntTriple> triples;  // In the order of coding, without the zeros at the end.
};

// A thorough fit takes about twice as long, and saves about 6%.
enum class Effort : std::uint8_t { quick, thorough };

// Nothing if the limits are too fine for the tile's range. The result is checked with the decoder's own arithmetic.
std::optional<FittedTile> fit_tile(const Tile& tile, Effort effort);

}  // namespace cubewarp::wavelet
