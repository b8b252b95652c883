// The header that every payload starts with, whatever its layout.
#pragma once

#include <cstdint>
#include <span>

#include <cubewarp/codec.hpp>

#include "decoder/codec/byte_reader.hpp"
#include "decoder/codec/modes.hpp"
#include "decoder/codec/tangents.hpp"

namespace cubewarp {

constexpr std::uint8_t payload_version = 1;

// The header's third byte.
constexpr unsigned payload_is_stream = 1;
constexpr unsigned payload_is_snorm16 = 2;
constexpr unsigned payload_has_tangents = 4;

struct PayloadHeader {
    PayloadInfo info;
    Tangents tangents;
};

// Leaves `reader` at the first byte of the layout's own data.
[[nodiscard]] Status read_header(ByteReader& reader, PayloadHeader& header);

}  // namespace cubewarp
