// The counterpart of decoder/codec/vectors/vectors.cpp.
#include <algorithm>
#include <bit>

#include "decoder/codec/stream/stream.hpp"
#include "encoder/codec/byte_writer.hpp"
#include "encoder/codec/stream/write_residuals.hpp"
#include "encoder/codec/stream/write_span.hpp"
#include "encoder/codec/vectors/fit_vectors.hpp"
#include "encoder/codec/write_payload.hpp"

namespace cubewarp::vectors {
namespace {

// No span takes 4 KB, so a block that is closed here is well within the limit.
constexpr std::size_t full_block_bits = 8 * stream::max_block_bytes / 4;

// All but the floats or the residuals.
void write_head(stream::BitWriter& writer, const FittedSpan& span, History& history) {
    writer.unary(static_cast<unsigned>(span.kind), 3);
    writer.flag(span.count != history.count);
    if (span.count != history.count) writer.number(span.count, count_order);
    history.count = span.count;
    if (stores_floats(span.kind)) return;

    writer.flag(span.step_code != history.step_code);
    if (span.step_code != history.step_code) writer.signed_number(span.step_code - history.step_code, step_code_order);
    history.step_code = span.step_code;
    const auto [x, y, z] = span.first;
    const unsigned width = stream::bit_length(stream::zigzag(x) | stream::zigzag(y) | stream::zigzag(z));
    writer.bits(width, first_width_bits);
    for (const std::int32_t coordinate : span.first) {
        writer.flag(coordinate != 0);
        if (coordinate != 0) writer.bits(stream::zigzag(coordinate), width);
    }
    if (!span.residuals.empty()) write_style(writer, span.style);
}

std::size_t float_keys(const FittedSpan& span) {
    if (!stores_floats(span.kind)) return 0;
    return repeats(span.kind) ? 1 : span.count;
}

}  // namespace

std::size_t span_bits(const FittedSpan& span) {
    stream::BitWriter head;
    History history{span.count, span.step_code + 1};
    write_head(head, span, history);
    return head.size() + 8 * sizeof(Float3) * float_keys(span) +
           (span.residuals.empty() ? 0 : residual_bits(stream::ContextRule::parent, span.residuals));
}

std::vector<std::uint8_t> write_tracks(std::span<const FittedTrack* const> tracks, std::span<const Float3> tangents) {
    std::size_t count = 0;
    for (const FittedTrack* track : tracks) count += track->keys.size();
    std::vector<std::uint8_t> payload =
        write_header({Mode::vectors, Layout::stream, Format::float32}, count,
                     {reinterpret_cast<const std::uint8_t*>(tangents.data()), tangents.size_bytes()});

    stream::BitWriter block;
    Histories histories;
    std::uint32_t block_keys = 0;
    for (const FittedTrack* track : tracks) {
        const Float3* keys = track->keys.data();
        for (const FittedSpan& span : track->spans) {
            write_head(block, span, histories[repeats(span.kind) ? 1 : 0]);
            for (const Float3& key : std::span(keys, float_keys(span))) {
                for (const float value : key) block.bits(std::bit_cast<std::uint32_t>(value), 32);
            }
            if (!span.residuals.empty()) write_residuals(block, stream::ContextRule::parent, span.residuals);
            keys += span.count;
            block_keys += span.count;
            count -= span.count;
            if (count > 0 && block.size() < full_block_bits) continue;

            const std::vector<std::uint8_t>& bytes = block.finish();
            write_varint(payload, block_keys);
            write_varint(payload, static_cast<std::uint32_t>(bytes.size()));
            payload.insert(payload.end(), bytes.begin(), bytes.end());
            block = {};
            histories = {};
            block_keys = 0;
        }
    }
    return payload;
}

}  // namespace cubewarp::vectors
