// Walks a stream's blocks and spans. Only a span's coded keys are expanded to floats; its repeats are copies of those.
#include "decoder/codec/stream/stream.hpp"

#include <algorithm>
#include <cassert>
#include <cstring>

#include "decoder/codec/expand.hpp"
#include "decoder/codec/stream/curve.hpp"
#include "decoder/codec/stream/scatter.hpp"

namespace cubewarp::stream {

Status read_block(ByteReader& reader, std::uint32_t remaining, SpanBlock& block) {
    block.count = reader.varint();
    block.bytes = reader.bytes(reader.varint());
    if (reader.status() != Status::ok) return reader.status();
    const bool sound = block.count > 0 && block.count <= remaining && block.bytes.size() <= max_block_bytes;
    return sound ? Status::ok : Status::bad_data;
}

void SpanReader::open(const SpanBlock& block) {
    reader_ = BitReader(block.bytes);
    remaining_ = block.count;
    history_ = {};
}

Status SpanReader::next() {
    assert(!at_end());
    if (const Status status = read_span(reader_, reader_.position() == 0, history_, span_); status != Status::ok) {
        // Past the block's end the header was read from zeros, and what it then got wrong is beside the point.
        return reader_.position() > reader_.size() ? Status::bad_data : status;
    }
    if (mode_ == Mode::frames && (span_.lattice.charts != 8 || !span_.lattice.reference.is_identity())) {
        return Status::bad_grid;
    }
    if (span_.count > remaining_ || !read_keys() || reader_.position() > reader_.size()) return Status::bad_data;
    remaining_ -= span_.count;
    // Only the padding of its last byte may follow a block's last span.
    if (at_end() && reader_.size() - reader_.position() >= 8) return Status::bad_data;
    return Status::ok;
}

bool SpanReader::read_keys() {
    if (span_.kind == SpanKind::scatter) {
        return read_residuals(reader_, ContextRule::neighbour, span_.count, 0, residuals_) &&
               read_scatter(reader_, span_, residuals_.data(), keys_);
    }
    const unsigned last = span_.coded_count - 1;
    if (last == 0) {
        keys_.set(0, {span_.first, span_.chart}, span_.lattice);
        return true;
    }
    if (!read_residuals(reader_, ContextRule::parent, last, span_.style.step_bits, residuals_)) return false;
    rebuild_curve(span_, residuals_.data(), decode_orders_.of(span_.style.filter, last), keys_);
    return true;
}

Status decode_stream(ByteReader bytes, const PayloadInfo& info, std::uint8_t* destination) {
    const std::size_t size = element_size(info.mode, info.format);
    std::size_t room = info.count;
    return for_each_span(bytes, info, [&](const SpanReader& spans) {
        const Span& span = spans.span();
        const Expansion expansion(span.lattice, info.mode, info.format);
        for (std::size_t first = 0; first < span.coded_count; first += DigitBatch::capacity) {
            const std::size_t count = std::min(DigitBatch::capacity, span.coded_count - first);
            expand(expansion, spans.coded_keys().batches[first / DigitBatch::capacity], count,
                   destination + first * size, room - first - count);
        }
        // Each copy doubles the repeats.
        const std::size_t end = span.count * size;
        for (std::size_t done = span.coded_count * size; done < end;) {
            const std::size_t copied = std::min(done, end - done);
            std::memcpy(destination + done, destination, copied);
            done += copied;
        }
        destination += end;
        room -= span.count;
    });
}

}  // namespace cubewarp::stream
