// A payload's digits, from either layout, for code that keeps or converts them rather than expanding them to floats.
//
// Unlike the rest of the codec it allocates, so nothing on the way from a payload to floats includes it.
#pragma once

#include <algorithm>
#include <cstdint>
#include <span>
#include <vector>

#include "decoder/codec/payload.hpp"
#include "decoder/codec/stream/stream.hpp"
#include "decoder/codec/stream/window.hpp"
#include "decoder/codec/unpack.hpp"

namespace cubewarp {

struct DigitTrack {
    Grid grid;
    std::vector<Digits> digits;
};

template <class Track>
Status read_packed_digits(ByteReader reader, const PayloadInfo& info, std::vector<Track>& tracks) {
    PackedTrack packed;
    DigitBatch batch;
    for (std::uint32_t remaining = info.count; remaining > 0; remaining -= packed.count) {
        if (const Status status = read_packed_track(reader, info.mode, remaining, packed); status != Status::ok)
            return status;
        tracks.push_back({packed.grid, std::vector<Digits>(packed.count)});
        std::vector<Digits>& digits = tracks.back().digits;
        for (std::size_t first = 0; first < packed.count; first += DigitBatch::capacity) {
            const std::size_t count = std::min(DigitBatch::capacity, packed.count - first);
            unpack(packed, first, count, batch);
            for (std::size_t i = 0; i < count; ++i) digits[first + i] = batch.get(i);
        }
    }
    return reader.rest().empty() ? Status::ok : Status::excess_bytes;
}

template <class Track>
Status read_stream_digits(const ByteReader& reader, const PayloadInfo& info, std::vector<Track>& tracks) {
    // Digits count from their window's corner, so one pass finds the windows and a second the digits.
    std::vector<stream::Window> windows;
    const auto find_windows = [&](const stream::SpanReader& spans) {
        if (spans.span().starts_track) {
            tracks.emplace_back().grid = spans.span().lattice;
            windows.emplace_back();
        }
        for (std::size_t i = 0; i < spans.span().coded_count; ++i) windows.back().include(spans.key(i).coordinates);
    };
    if (const Status status = stream::for_each_span(reader, info, find_windows); status != Status::ok) return status;
    for (std::size_t i = 0; i < tracks.size(); ++i) {
        const std::optional<Grid> grid = windows[i].grid(tracks[i].grid);
        if (!grid) return Status::bad_grid;
        tracks[i].grid = *grid;
    }

    std::size_t started = 0;
    return stream::for_each_span(reader, info, [&](const stream::SpanReader& spans) {
        if (spans.span().starts_track) ++started;
        for (std::size_t i = 0; i < spans.span().count; ++i) {
            tracks[started - 1].digits.push_back(windows[started - 1].digits(spans.key(i)));
        }
    });
}

// A Track has at least a DigitTrack's members. Each track of a stream gets the smallest window that holds it.
// A mode without digits is unsupported.
template <class Track>
[[nodiscard]] Status read_digits(std::span<const std::uint8_t> payload, std::vector<Track>& tracks) {
    ByteReader reader(payload);
    PayloadHeader header;
    if (const Status status = read_header(reader, header); status != Status::ok) return status;
    if (!has_digits(header.info.mode)) return Status::unsupported;
    tracks.clear();
    return header.info.layout == Layout::stream ? read_stream_digits(reader, header.info, tracks)
                                                : read_packed_digits(reader, header.info, tracks);
}

}  // namespace cubewarp
