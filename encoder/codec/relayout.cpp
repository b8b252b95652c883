// Both layouts hold digits, so a payload is read as far as those and written again. Nothing is quantised twice.
#include "encoder/codec/relayout.hpp"

#include "decoder/codec/digits.hpp"
#include "encoder/codec/stream/write_stream.hpp"
#include "encoder/codec/write_packed.hpp"

namespace cubewarp {

std::optional<std::vector<std::uint8_t>> relayout(std::span<const std::uint8_t> payload, Layout layout) {
    std::vector<CodedTrack> tracks;
    ByteReader reader(payload);
    PayloadHeader header;
    if (read_digits(payload, tracks) != Status::ok || read_header(reader, header) != Status::ok) return std::nullopt;

    // The layouts share their header and its tangents, but for one flag.
    const auto shared = payload.first(reader.position());
    std::vector<std::uint8_t> result(shared.begin(), shared.end());
    constexpr std::size_t flags_byte = 2;
    if (layout != header.info.layout) result[flags_byte] ^= payload_is_stream;
    if (layout == Layout::stream) {
        write_stream(tracks, result);
    } else {
        for (const CodedTrack& track : tracks) write_packed_track(track, header.info.mode, result);
    }
    return result;
}

}  // namespace cubewarp
