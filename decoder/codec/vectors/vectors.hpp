// Mode VECTORS: translations and scales, as the stream layout's curves on a plain cubic lattice.
#pragma once

#include <array>
#include <cstdint>

#include "decoder/codec/byte_reader.hpp"
#include "decoder/codec/step.hpp"

namespace cubewarp::vectors {

enum class VectorSpanKind : std::uint8_t {
    curve,  // Keys on the lattice, each interpolated from coarser ones.
    hold,   // A curve of one key, repeated.
    plain,  // Floats, for keys that no lattice is fine enough for.
    fixed,  // One key of floats, repeated.
};

constexpr bool repeats(VectorSpanKind kind) {
    return kind == VectorSpanKind::hold || kind == VectorSpanKind::fixed;
}

constexpr bool stores_floats(VectorSpanKind kind) {
    return kind == VectorSpanKind::plain || kind == VectorSpanKind::fixed;
}

// Coordinates stop here, where a float still holds every integer.
constexpr std::int32_t max_coordinate = 1 << 24;
// The coordinates of a curve's first key share one width. The widest spans the range above.
constexpr unsigned first_width_bits = 5;
constexpr unsigned max_first_width = 25;

// What a span may leave out because an earlier span of its block said the same. Holds and curves keep theirs apart.
struct History {
    std::uint32_t count = 0;
    int step_code = unit_step_code;
};
using Histories = std::array<History, 2>;

// Exp-Golomb orders.
constexpr unsigned count_order = 4;
constexpr unsigned step_code_order = 4;

// `bytes` starts after the payload's header. It writes info.count elements, and is safe on untrusted bytes.
[[nodiscard]] Status decode(ByteReader bytes, const PayloadInfo& info, std::uint8_t* destination);

}  // namespace cubewarp::vectors
