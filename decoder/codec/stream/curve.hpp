// Rebuilds a curve's keys from its residuals, in SIMD.
#pragma once

#include "decoder/codec/stream/span_keys.hpp"
#include "decoder/codec/stream/stencil.hpp"

namespace cubewarp::stream {

// The span has at least two coded keys, and a scaled residual for each but the first. Sums wrap round in 32 bits.
void rebuild_curve(const Span& span, const IntTriple* residuals, const DecodeOrder& order, SpanKeys& keys);

}  // namespace cubewarp::stream
