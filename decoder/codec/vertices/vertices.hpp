// Mode VERTICES: a mesh's morph targets, frame after frame, as wavelet tiles.
//
// A payload is a header, which does not depend on time, and then blocks of up to 32 frames. Each block decodes with
// the header alone. So a server can cut a payload up with parse_header() and for_each_block(), and a receiver can call
// parse_header() on the header's bytes and decode_block() on any block that arrives. The header's bytes and then every
// block's, in order, are the payload again.
//
// Nothing here allocates, and all of it is safe on untrusted bytes. Decoding takes about 35 KB of stack.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include "decoder/codec/byte_reader.hpp"
#include "decoder/codec/step.hpp"

namespace cubewarp::vertices {

// The jump from any vertex to any other then fits an Exp-Golomb number.
constexpr std::uint32_t max_vertices = 1 << 27;

// The list of trajectories states its own Exp-Golomb orders, in fields of this width. A tile's head has fixed ones.
constexpr unsigned jump_order_bits = 4;
constexpr unsigned tile_count_order = 5;
constexpr unsigned tile_step_code_order = 3;

// It refers to the bytes that it was parsed from.
struct Header {
    std::span<const std::uint8_t> bytes;  // From the payload's first byte up to its first block.
    std::uint32_t vertex_count = 0, frame_count = 0;
    std::uint32_t trajectory_count = 0;
    std::span<const std::uint8_t> trajectories;  // Which vertices follow each.

    // A frame is three floats for each vertex.
    std::size_t frame_size() const { return 3 * sizeof(float) * std::size_t{vertex_count}; }
};

struct TileBlock {
    std::uint32_t first_frame = 0, frame_count = 0;  // Frames count as the morph targets do.
    std::span<const std::uint8_t> bytes;             // All of it. It says how many frames it has, but not its first.
};

// `bytes` is a whole payload, or only its header. A payload of another mode is unsupported.
[[nodiscard]] Status parse_header(std::span<const std::uint8_t> bytes, Header& header);

// Finds the block at the start of `bytes` without decoding it.
[[nodiscard]] Status parse_block(const Header& header, std::span<const std::uint8_t> bytes, std::uint32_t first_frame,
                                 TileBlock& block);

// Fills `destination`, which must be block.frame_count * header.frame_size() bytes.
[[nodiscard]] Status decode_block(const Header& header, const TileBlock& block, std::span<std::uint8_t> destination);

// Calls visit(const TileBlock&) for each block of the payload that `header` came from, until it returns a failure.
template <class Visit>
[[nodiscard]] Status for_each_block(const Header& header, std::span<const std::uint8_t> payload, Visit visit) {
    if (payload.size() < header.bytes.size()) return Status::truncated;
    auto rest = payload.subspan(header.bytes.size());
    TileBlock block;
    for (std::uint32_t frame = 0; frame < header.frame_count; frame += block.frame_count) {
        if (const Status status = parse_block(header, rest, frame, block); status != Status::ok) return status;
        if (const Status status = visit(block); status != Status::ok) return status;
        rest = rest.subspan(block.bytes.size());
    }
    return rest.empty() ? Status::ok : Status::excess_bytes;
}

// Decodes a whole payload. `destination` has room for its decoded size.
[[nodiscard]] Status decode(std::span<const std::uint8_t> payload, std::uint8_t* destination);

}  // namespace cubewarp::vertices
