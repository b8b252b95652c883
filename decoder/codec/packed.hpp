// The packed layout: tracks of fixed-length codes, any of which can be read without the others.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include "decoder/codec/byte_reader.hpp"
#include "decoder/codec/grid.hpp"

namespace cubewarp {

// The second byte of a track's header.
constexpr unsigned packed_chart_mask = 15;
constexpr unsigned packed_has_reference = 16;

// A frame payload's codes start on this boundary, so they can be a vertex attribute where they lie.
constexpr std::size_t frame_code_alignment = 4;

constexpr std::size_t padding_before_frame_codes(std::size_t position) {
    return (0 - position) % frame_code_alignment;
}

struct PackedTrack {
    Grid grid;
    std::uint32_t count = 0;
    unsigned bits = 0;
    std::span<const std::uint8_t> codes;
    std::size_t slack = 0;  // Bytes after the codes that may be read, so that a load can run past the last code.
};

// Reads the next track. `reader` must have started at the payload's first byte, and `remaining` is the number of
// keys that the payload still owes.
[[nodiscard]] Status read_packed_track(ByteReader& reader, Mode mode, std::uint32_t remaining, PackedTrack& track);

// Decodes every track, back to back, into info.count elements at `destination`.
[[nodiscard]] Status decode_packed(ByteReader reader, const PayloadInfo& info, std::uint8_t* destination);

}  // namespace cubewarp
