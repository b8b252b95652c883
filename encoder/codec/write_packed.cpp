// The counterpart of read_packed_track().
#include "encoder/codec/write_packed.hpp"

#include <algorithm>
#include <cassert>
#include <cstring>

#include "decoder/codec/packed.hpp"
#include "encoder/codec/byte_writer.hpp"

namespace cubewarp {
namespace {

// Each code is stored with a whole 64-bit word, so the payload has room for one more until the end.
void write_codes(const CodedTrack& track, unsigned bits, std::vector<std::uint8_t>& payload) {
    const std::size_t start = payload.size();
    const std::size_t end = start + (track.digits.size() * bits + 7) / 8;
    payload.resize(end + sizeof(std::uint64_t));

    const Grid grid = track.grid;  // A copy, which the byte stores cannot alias.
    std::uint8_t* next = &payload[start];
    std::uint64_t pending = 0;
    unsigned pending_bits = 0;
    for (const Digits& digits : track.digits) {
        pending |= join_digits(grid, digits) << pending_bits;
        std::memcpy(next, &pending, sizeof pending);
        pending_bits += bits;
        next += pending_bits / 8;
        pending >>= pending_bits / 8 * 8;
        pending_bits %= 8;
    }
    payload.resize(end);
}

}  // namespace

void write_packed_track(const CodedTrack& track, Mode mode, std::vector<std::uint8_t>& payload) {
    assert(has_digits(mode));
    const Grid& grid = track.grid;
    const bool has_reference = !grid.reference.is_identity();
    unsigned bits = code_bits(grid);
    if (mode == Mode::frames) bits = std::max(16U, (bits + 7) / 8 * 8);

    payload.push_back(static_cast<std::uint8_t>(bits));
    payload.push_back(static_cast<std::uint8_t>(grid.charts | (has_reference ? packed_has_reference : 0)));
    write_varint(payload, static_cast<std::uint32_t>(track.digits.size()));
    write_varint(payload, grid.resolution);
    for (std::size_t axis = 0; axis < 3; ++axis) {
        write_varint(payload, grid.levels[axis]);
        write_signed_varint(payload, grid.origin[axis]);
    }
    if (has_reference) {
        payload.push_back(static_cast<std::uint8_t>(grid.reference.chart));
        write_varint(payload, grid.reference.resolution);
        for (const std::int32_t steps : grid.reference.steps) write_signed_varint(payload, steps);
    }
    while (mode == Mode::frames && payload.size() % frame_code_alignment != 0) payload.push_back(0);
    write_codes(track, bits, payload);
}

}  // namespace cubewarp
