// Chooses the predictors of a scatter span, and writes them with their residuals.
#pragma once

#include <cstddef>
#include <span>

#include "decoder/codec/stream/scatter.hpp"
#include "encoder/codec/stream/bit_writer.hpp"

namespace cubewarp::stream {

struct ScatterChoice {
    Predictor predictor;
    LatticeKey key;
    IntTriple residual{};
};

// Of the keys that would do, the one that is cheapest after the earlier keys of its span. There must be one.
ScatterChoice choose_cheapest(std::span<const LatticeKey> earlier, std::span<const LatticeKey> acceptable);

// What follows the header of a scatter span of these keys.
void write_scatter(BitWriter& writer, std::uint32_t charts, std::span<const LatticeKey> keys);

}  // namespace cubewarp::stream
