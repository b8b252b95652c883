// Reads a list of residuals. See residual_code.hpp for the code.
#pragma once

#include <array>
#include <cstddef>

#include "decoder/codec/stream/bit_reader.hpp"
#include "decoder/codec/stream/residual_code.hpp"

namespace cubewarp::stream {

// Whole vectors are written, so the spares and the triples past a list's end mean nothing.
struct alignas(64) Residuals : std::array<IntTriple, max_triples> {};

// Reads `count` triples (at least one) of magnitudes up to 2^26, and multiplies them by two to the power of
// `scale_bits`, which is at most 4. Returns false if a run or a width is out of range.
[[nodiscard]] bool read_residuals(BitReader& reader, ContextRule context_rule, std::size_t count, int scale_bits,
                                  Residuals& residuals);

}  // namespace cubewarp::stream
