// CUBICSPLINE tangents. They are not rotations, so they travel verbatim beside the coded values.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include <cubewarp/codec.hpp>

#include "decoder/codec/byte_reader.hpp"

namespace cubewarp {

// Two bits a key, which are also the number of tangents stored for it.
enum class TangentKind : std::uint8_t { both_zero, equal, distinct };

// The last `cubic_count` keys of a payload each decode to an in-tangent, a value and an out-tangent.
struct Tangents {
    std::uint32_t cubic_count = 0;
    std::span<const std::uint8_t> kinds;
    std::span<const std::uint8_t> stored;

    TangentKind kind(std::size_t key) const { return static_cast<TangentKind>((kinds[key / 4] >> (key % 4 * 2)) & 3); }
};

[[nodiscard]] Status read_tangents(ByteReader& reader, const PayloadInfo& info, Tangents& tangents);

// `decoded` has info.decoded_size bytes and starts with info.count values. Spreads the cubic ones out in place.
void insert_tangents(const Tangents& tangents, const PayloadInfo& info, std::uint8_t* decoded);

}  // namespace cubewarp
