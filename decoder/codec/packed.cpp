// A track is a header that gives its grid, and then its codes. They are decoded a batch at a time, so that the digits
// stay in the cache between unpack() and expand(). Most rotation tracks take the shortcut in simple/ instead.
#include "decoder/codec/packed.hpp"

#include <algorithm>
#include <cstring>

#include "decoder/codec/expand.hpp"
#include "decoder/codec/simple/tracks.hpp"
#include "decoder/codec/stream/bit_reader.hpp"
#include "decoder/codec/tuning.hpp"
#include "decoder/codec/unpack.hpp"

namespace cubewarp {
namespace {

// Four varints. Real ones have one or two bytes, in no order that a processor could predict, and a header is as much
// work as a short track's keys. So such numbers are taken from one word, without branches.
std::array<std::uint32_t, 4> read_four(ByteReader& reader) {
    std::array<std::uint32_t, 4> numbers;
    std::uint64_t word = UINT64_MAX;
    if (takes_shortcuts && reader.rest().size() >= sizeof word) std::memcpy(&word, reader.rest().data(), sizeof word);
    if ((word & word >> 8 & 0x8080808080808080) != 0) [[unlikely]] {
        for (std::uint32_t& number : numbers) number = reader.varint();
        return numbers;
    }
    unsigned bits = 0;
    for (std::uint32_t& number : numbers) {
        const auto two = static_cast<std::uint32_t>(word >> bits);
        const std::uint32_t more = two & 128;
        number = (two & 127) | (two >> 1 & 127 * more);
        bits += 8 + more / 16;
    }
    reader.bytes(bits / 8);
    return numbers;
}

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

CUBEWARP_FLATTEN Status read_packed_track(ByteReader& reader, Mode mode, std::uint32_t remaining, PackedTrack& track) {
    using stream::unzigzag;
    Grid& grid = track.grid;
    track.bits = reader.byte();
    const unsigned flags = reader.byte();
    const auto [count, resolution, x_levels, x_origin] = read_four(reader);
    const auto [y_levels, y_origin, z_levels, z_origin] = read_four(reader);
    track.count = count;
    grid = {resolution,
            {unzigzag(x_origin), unzigzag(y_origin), unzigzag(z_origin)},
            {x_levels, y_levels, z_levels},
            flags & packed_chart_mask,
            {}};
    if ((flags & packed_has_reference) != 0) {
        const unsigned chart = reader.byte();
        const auto [fineness, x, y, z] = read_four(reader);
        grid.reference = {fineness, {unzigzag(x), unzigzag(y), unzigzag(z)}, chart};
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
        if (takes_shortcuts && info.mode == Mode::rotations && info.format == Format::float32) {
            const std::uint32_t done = simple::decode_tracks(reader, remaining, reinterpret_cast<float*>(destination));
            destination += done * sizeof(Quat);
            remaining -= done;
            if (remaining == 0) break;
        }
        if (const Status status = read_packed_track(reader, info.mode, remaining, track); status != Status::ok) {
            return status;
        }
        decode_track(track, info, destination, remaining);
        destination += track.count * element_size(info.mode, info.format);
    }
    return reader.rest().empty() ? Status::ok : Status::excess_bytes;
}

}  // namespace cubewarp
