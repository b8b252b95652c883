// The stream layout: blocks that decode independently, each a list of spans of predicted, entropy-coded keys.
// Nothing here allocates, and all of it is safe on untrusted bytes.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include "decoder/codec/byte_reader.hpp"
#include "decoder/codec/stream/residuals.hpp"
#include "decoder/codec/stream/span_keys.hpp"
#include "decoder/codec/stream/stencil.hpp"

namespace cubewarp::stream {

constexpr std::size_t max_block_bytes = 1 << 16;

struct SpanBlock {
    std::uint32_t count = 0;  // Of its keys.
    std::span<const std::uint8_t> bytes;
};

// Finds the next block without decoding it. `remaining` is the number of keys that the payload still owes.
[[nodiscard]] Status read_block(ByteReader& reader, std::uint32_t remaining, SpanBlock& block);

// Decodes blocks span by span. It takes about 12 KB, and is faster on later blocks than on its first.
class SpanReader {
  public:
    explicit SpanReader(Mode mode) : mode_(mode) {}

    void open(const SpanBlock& block);
    bool at_end() const { return remaining_ == 0; }

    // After a failure, only open() may be called.
    [[nodiscard]] Status next();

    const Span& span() const { return span_; }
    const SpanKeys& coded_keys() const { return keys_; }
    LatticeKey key(std::size_t index) const { return keys_.get(index % span_.coded_count); }

  private:
    bool read_keys();

    SpanKeys keys_{};
    Residuals residuals_{};
    Mode mode_;
    BitReader reader_;
    std::uint32_t remaining_ = 0;
    SpanHistory history_;
    Span span_;
    DecodeOrderCache decode_orders_;
};

// Calls visit(const SpanReader&) for each span of a payload, and checks that the spans join up into tracks.
// `bytes` starts after the payload's header.
template <class Visit>
[[nodiscard]] Status for_each_span(ByteReader bytes, const PayloadInfo& info, Visit visit) {
    SpanReader spans(info.mode);
    SpanBlock block;
    for (std::uint32_t remaining = info.count; remaining > 0; remaining -= block.count) {
        if (const Status status = read_block(bytes, remaining, block); status != Status::ok) return status;
        const Grid previous_lattice = spans.span().lattice;
        spans.open(block);
        for (bool starts_block = true; !spans.at_end(); starts_block = false) {
            if (const Status status = spans.next(); status != Status::ok) return status;
            const bool starts_payload = starts_block && remaining == info.count;
            if (spans.span().starts_track) {
                // A payload of frames has only one track.
                if (info.mode == Mode::frames && !starts_payload) return Status::bad_data;
            } else if (starts_payload || (starts_block && spans.span().lattice != previous_lattice)) {
                // A block repeats the lattice of the track that it continues.
                return Status::bad_data;
            }
            visit(spans);
        }
    }
    return bytes.rest().empty() ? Status::ok : Status::excess_bytes;
}

// Decodes every track, back to back, into info.count elements at `destination`.
[[nodiscard]] Status decode_stream(ByteReader bytes, const PayloadInfo& info, std::uint8_t* destination);

}  // namespace cubewarp::stream
