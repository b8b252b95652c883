// The counterpart of read_span().
#pragma once

#include "decoder/codec/stream/span.hpp"
#include "encoder/codec/stream/bit_writer.hpp"

namespace cubewarp::stream {

// What a shear's shares add to a header.
constexpr unsigned shear_bits = 3 * Shear::share_bits;

// The lowest index whose resolution is at least this, or the last.
int resolution_index_for(double resolution);

void write_span(BitWriter& writer, bool starts_block, SpanHistory& history, const Span& span);

void write_style(BitWriter& writer, const CurveStyle& style);

}  // namespace cubewarp::stream
