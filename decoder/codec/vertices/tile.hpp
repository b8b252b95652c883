// A tile is up to 32 trajectories by up to 32 frames, as the coefficients of a CDF 9/7 wavelet along both.
//
// A trajectory is one vertex's offsets through time. Neighbouring trajectories move alike and most motion is smooth, so
// nearly all of a tile lies in a few coefficients.
#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>

namespace cubewarp::vertices {

constexpr std::size_t tile_side = 32;

// Each row holds the x of 32 places, then their y, then their z. The transform works on whole rows.
template <class Value>
struct alignas(64) Rows : std::array<std::array<Value, 3 * tile_side>, tile_side> {};

struct TileExtent {
    std::size_t frames = 0, trajectories = 0;
};

// The four lifting steps of the analysis, in 15 bits. They add to the odd places, the even, the odd and the even.
constexpr int lifting_bits = 15;
constexpr std::array<std::int32_t, 4> lifting_factors{-51974, -1736, 28931, 14533};

// The lifting steps leave out the wavelet's scaling. These weights make up for it, so that a unit of any coefficient
// adds about the same energy, and they leave the transform some bits to round in.
constexpr std::int32_t weight_of(std::size_t place, std::size_t length) {
    constexpr std::array<std::int32_t, 7> weights{64, 56, 48, 42, 37, 32, 28};
    return weights[place == 0 ? std::bit_width(length - 1) + 1 : static_cast<std::size_t>(std::countr_zero(place))];
}

// Coefficients stay where lifting leaves them: the mean at 0, and each band at the odd multiples of its stride.
// Here the mean is the band whose stride is the tile's side.
constexpr std::size_t band_start(std::size_t stride) {
    return stride % tile_side;
}

// Calls visit(frame, trajectory) for each coefficient, coarse to fine, for as long as it returns true. Most motion is
// slow, so time is the outer order and a tile ends in zeros that need not be stored.
template <class Visit>
constexpr void for_each_coefficient(const TileExtent& extent, Visit visit) {
    for (std::size_t period = tile_side; period > 0; period /= 2) {
        for (std::size_t stride = tile_side; stride > 0; stride /= 2) {
            for (std::size_t v = band_start(stride); v < extent.trajectories; v += 2 * stride) {
                for (std::size_t t = band_start(period); t < extent.frames; t += 2 * period) {
                    if (!visit(t, v)) return;
                }
            }
        }
    }
}

// `coefficients` has a row for each trajectory and a place for each frame, already weighted, and is used up.
// `samples` gets a row for each frame and a place for each trajectory. Sums wrap round in 32 bits.
void synthesise(const TileExtent& extent, Rows<std::int32_t>& coefficients, Rows<std::int32_t>& samples);

}  // namespace cubewarp::vertices
