// Writes and prices lists of residuals. See decoder/codec/stream/residual_code.hpp for the code.
#pragma once

#include <bit>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <span>

#include "decoder/codec/stream/residual_code.hpp"
#include "encoder/codec/stream/bit_writer.hpp"

namespace cubewarp::stream {

// At most max_triples triples of signed values, each of a magnitude below 2^25.
void write_residuals(BitWriter& writer, ContextRule context_rule, std::span<const IntTriple> triples);

// What the list would take with a guessed profile. write_residuals() takes no more.
std::size_t residual_bits(ContextRule context_rule, std::span<const IntTriple> triples);

// The exponent and mantissa of a float, read as one number. It needs no maths library, so it is the same everywhere.
inline float rough_log2(float value) {
    return static_cast<float>(std::bit_cast<std::int32_t>(value) - std::bit_cast<std::int32_t>(1.0F)) / (1 << 23);
}

// More than one, since a large value also makes its neighbours dearer.
constexpr float bits_per_doubling = 1.25F;

// About how many bits one value takes beyond a zero, for choices made before its context is known.
inline float rough_bits(std::int32_t value) {
    return value == 0 ? 0 : 1 + bits_per_doubling * rough_log2(1 + std::abs(static_cast<float>(value)));
}

}  // namespace cubewarp::stream
