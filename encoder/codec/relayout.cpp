#include "encoder/codec/relayout.hpp"

#include "decoder/codec/payload.hpp"
#include "decoder/codec/stream/stream.hpp"
#include "decoder/codec/stream/window.hpp"
#include "decoder/codec/unpack.hpp"
#include "encoder/codec/stream/write_stream.hpp"
#include "encoder/codec/write_packed.hpp"

namespace cubewarp {

namespace {

std::optional<std::vector<CodedTrack>> read_packed_tracks(ByteReader reader, const PayloadInfo& info) {
    std::vector<CodedTrack> tracks;
    PackedTrack packed;
    DigitBatch batch;
    for (std::uint32_t remaining = info.count; remaining > 0; remaining -= packed.count) {
        if (read_packed_track(reader, info.mode, remaining, packed) != Status::ok) return std::nullopt;
        tracks.push_back({packed.grid, std::vector<Digits>(packed.count)});
        for (std::size_t i = 0; i < packed.count; ++i) {
            if (i % DigitBatch::capacity == 0)
                unpack(packed, i, std::min(DigitBatch::capacity, packed.count - i), batch);
            tracks.back().digits[i] = batch.get(i % DigitBatch::capacity);
        }
    }
    return reader.rest().empty() ? std::optional(std::move(tracks)) : std::nullopt;
}

std::optional<std::vector<CodedTrack>> read_stream_tracks(const ByteReader& reader, const PayloadInfo& info) {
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
    if (stream::for_each_span(reader, info, find_windows) != Status::ok) return std::nullopt;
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
    if (stream::for_each_span(reader, info, find_digits) != Status::ok) return std::nullopt;
    return tracks;
}

}  // namespace

std::optional<std::vector<CodedTrack>> read_tracks(std::span<const std::uint8_t> payload) {
    ByteReader reader(payload);
    PayloadHeader header;
    if (read_header(reader, header) != Status::ok) return std::nullopt;
    return header.info.layout == Layout::stream ? read_stream_tracks(reader, header.info)
                                                : read_packed_tracks(reader, header.info);
}

std::optional<std::vector<std::uint8_t>> relayout(std::span<const std::uint8_t> payload, Layout layout) {
    const std::optional<std::vector<CodedTrack>> tracks = read_tracks(payload);
    ByteReader reader(payload);
    PayloadHeader header;
    if (!tracks || read_header(reader, header) != Status::ok) return std::nullopt;

    // The layouts share their header and its tangents, but for one flag.
    const auto shared = payload.first(reader.position());
    std::vector<std::uint8_t> result(shared.begin(), shared.end());
    if (layout != header.info.layout) result[2] ^= payload_is_stream;
    if (layout == Layout::stream) {
        write_stream(*tracks, result);
    } else {
        for (const CodedTrack& track : *tracks) write_packed_track(track, header.info.mode, result);
    }
    return result;
}

}  // namespace cubewarp
