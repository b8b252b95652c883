#include "encoder/codec/stream/stream_to_packed.hpp"

#include "decoder/codec/payload.hpp"
#include "decoder/codec/stream/stream.hpp"
#include "decoder/codec/stream/window.hpp"
#include "encoder/codec/write_packed.hpp"

namespace cubewarp {

std::optional<std::vector<CodedTrack>> read_stream_tracks(std::span<const std::uint8_t> payload) {
    ByteReader reader(payload);
    PayloadHeader header;
    if (read_header(reader, header) != Status::ok || header.info.layout != Layout::stream) return std::nullopt;

    // Digits count from their window's corner, so one pass finds the windows and a second the digits.
    std::vector<CodedTrack> tracks;
    std::vector<stream::Window> windows;
    const auto find_windows = [&](const stream::SpanReader& spans) {
        if (spans.span().starts_track) {
            tracks.emplace_back().grid = spans.span().lattice;
            windows.emplace_back();
        }
        for (std::size_t i = 0; i < spans.span().coded_count; ++i) windows.back().include(spans.key(i).coordinates);
    };
    if (stream::for_each_span(reader, header.info, find_windows) != Status::ok) return std::nullopt;
    for (std::size_t i = 0; i < tracks.size(); ++i) {
        const std::optional<Grid> grid = windows[i].grid(tracks[i].grid);
        if (!grid) return std::nullopt;
        tracks[i].grid = *grid;
    }

    std::size_t started = 0;
    const auto find_digits = [&](const stream::SpanReader& spans) {
        if (spans.span().starts_track) ++started;
        for (std::size_t i = 0; i < spans.span().count; ++i) {
            tracks[started - 1].digits.push_back(windows[started - 1].digits(spans.key(i)));
        }
    };
    if (stream::for_each_span(reader, header.info, find_digits) != Status::ok) return std::nullopt;
    return tracks;
}

std::optional<std::vector<std::uint8_t>> stream_to_packed(std::span<const std::uint8_t> payload) {
    const std::optional<std::vector<CodedTrack>> tracks = read_stream_tracks(payload);
    ByteReader reader(payload);
    PayloadHeader header;
    if (!tracks || read_header(reader, header) != Status::ok) return std::nullopt;

    // The layouts share their header and its tangents, but for one flag.
    const auto shared = payload.first(reader.position());
    std::vector<std::uint8_t> packed(shared.begin(), shared.end());
    packed[2] ^= payload_is_stream;
    for (const CodedTrack& track : *tracks) write_packed_track(track, header.info.mode, packed);
    return packed;
}

}  // namespace cubewarp
