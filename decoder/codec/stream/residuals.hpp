// Reads a list of residuals. See residual_code.hpp for the code.
#pragma once

#include <span>

#include "decoder/codec/stream/bit_reader.hpp"
#include "decoder/codec/stream/residual_code.hpp"

namespace cubewarp::stream {

// Fills at most max_triples triples with values in zigzag order, each below 2^27. The spare is left as it was.
// Returns false if a run or a width is out of range.
[[nodiscard]] bool read_residuals(BitReader& reader, Kinship kinship, std::span<Triple> triples);

}  // namespace cubewarp::stream
