// A track is a header that gives its grid, and then its codes. They are decoded a batch at a time, so that the digits
// stay in the cache between unpack() and expand().
#include "decoder/codec/packed.hpp"

#include <algorithm>

#include "decoder/codec/expand.hpp"
#include "decoder/codec/unpack.hpp"

namespace cubewarp {
namespace {

// `room` is the number of elements from `destination` to the payload's end.
void decode_track(const PackedTrack& track, const PayloadInfo& info, std::uint8_t* destination, std::size_t room) {
    const Expansion expansion(track.grid, info.mode, info.format);
    const std::size_t stride = element_size(info.mode, info.format);
    DigitBatch batch;
    for (std::size_t first = 0; first < track.count; first += DigitBatch::capacity) {
        const std::size_t count = std::min(DigitBatch::capacity, track.count - first);
        unpack(track, first, count, batch);
        expand(expansion, batch, count, destination + first * stride, room - first - count);
    }
}

}  // namespace

Status read_packed_track(ByteReader& reader, Mode mode, std::uint32_t remaining, PackedTrack& track) {
    Grid& grid = track.grid;
    track.bits = reader.byte();
    const unsigned flags = reader.byte();
    track.count = reader.varint();
    grid.charts = flags & packed_chart_mask;
    grid.resolution = reader.varint();
    for (std::size_t axis = 0; axis < 3; ++axis) {
        grid.levels[axis] = reader.varint();
        grid.origin[axis] = reader.signed_varint();
    }
    grid.reference = {};
    if ((flags & packed_has_reference) != 0) {
        grid.reference.chart = reader.byte();
        grid.reference.resolution = reader.varint();
        for (std::int32_t& steps : grid.reference.steps) steps = reader.signed_varint();
    }
    if (mode == Mode::frames) reader.bytes(padding_before_frame_codes(reader.position()));
    if (reader.status() != Status::ok) return reader.status();

    if (flags > (packed_chart_mask | packed_has_reference)) return Status::unsupported;
    if (!is_valid(grid) || track.bits < code_bits(grid) || track.bits > max_code_bits) return Status::bad_grid;
    if (track.count == 0 || track.count > remaining) return Status::bad_data;
    if (mode == Mode::frames) {
        if (grid.charts != 8 || (flags & packed_has_reference) != 0) return Status::bad_grid;
        if (track.count != remaining) return Status::bad_data;
    }
    track.codes = reader.bytes((std::uint64_t{track.count} * track.bits + 7) / 8);
    track.slack = reader.rest().size();
    return reader.status();
}

Status decode_packed(ByteReader reader, const PayloadInfo& info, std::uint8_t* destination) {
    PackedTrack track;
    for (std::uint32_t remaining = info.count; remaining > 0; remaining -= track.count) {
        if (const Status status = read_packed_track(reader, info.mode, remaining, track); status != Status::ok) {
            return status;
        }
        decode_track(track, info, destination, remaining);
        destination += track.count * element_size(info.mode, info.format);
    }
    return reader.rest().empty() ? Status::ok : Status::excess_bytes;
}

}  // namespace cubewarp
