// The counterpart of read_header() and read_tangents().
#include "encoder/codec/write_payload.hpp"

#include <algorithm>
#include <cassert>

#include "decoder/codec/payload.hpp"
#include "encoder/codec/byte_writer.hpp"
#include "encoder/codec/stream/write_stream.hpp"
#include "encoder/codec/write_packed.hpp"

namespace cubewarp {
namespace {

void write_tangents(std::span<const std::uint8_t> tangents, std::size_t size, std::vector<std::uint8_t>& payload) {
    assert(tangents.size() % (2 * size) == 0);
    const std::size_t count = tangents.size() / (2 * size);
    write_varint(payload, static_cast<std::uint32_t>(count));
    const std::size_t kinds = payload.size();
    payload.resize(kinds + (count + 3) / 4);

    for (std::size_t key = 0; key < count; ++key) {
        const auto both = tangents.subspan(2 * key * size, 2 * size);
        TangentKind kind = TangentKind::distinct;
        if (std::ranges::equal(both.first(size), both.last(size))) {
            const bool zero = std::ranges::all_of(both, [](std::uint8_t byte) { return byte == 0; });
            kind = zero ? TangentKind::both_zero : TangentKind::equal;
        }
        const auto stored = both.first(static_cast<unsigned>(kind) * size);
        payload[kinds + key / 4] |= static_cast<std::uint8_t>(static_cast<unsigned>(kind) << (key % 4 * 2));
        payload.insert(payload.end(), stored.begin(), stored.end());
    }
}

}  // namespace

std::vector<std::uint8_t> write_header(const PayloadKind& kind, std::size_t count,
                                       std::span<const std::uint8_t> tangents) {
    const unsigned flags = (kind.layout == Layout::stream ? payload_is_stream : 0) |
                           (kind.format == Format::snorm16 ? payload_is_snorm16 : 0) |
                           (tangents.empty() ? 0 : payload_has_tangents);
    std::vector<std::uint8_t> payload{payload_version, static_cast<std::uint8_t>(kind.mode),
                                      static_cast<std::uint8_t>(flags)};
    // A count that is too large stays so, and no decoder takes it.
    write_varint(payload, static_cast<std::uint32_t>(std::min<std::size_t>(count, UINT32_MAX)));
    if (!tangents.empty()) write_tangents(tangents, element_size(kind.mode, kind.format), payload);
    return payload;
}

std::vector<std::uint8_t> write_payload(const PayloadKind& kind, std::span<const CodedTrack> tracks,
                                        std::span<const std::uint8_t> tangents) {
    std::size_t count = 0;
    for (const CodedTrack& track : tracks) count += track.digits.size();
    std::vector<std::uint8_t> payload = write_header(kind, count, tangents);
    if (kind.layout == Layout::stream) {
        write_stream(tracks, payload);
    } else {
        for (const CodedTrack& track : tracks) write_packed_track(track, kind.mode, payload);
    }
    return payload;
}

}  // namespace cubewarp
