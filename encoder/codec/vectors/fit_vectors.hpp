// Fits a track of translations or scales to a bound, and writes such tracks as a payload of mode VECTORS.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "decoder/codec/stream/span.hpp"
#include "decoder/codec/vectors/vectors.hpp"
#include "decoder/math/float3.hpp"

namespace cubewarp::vectors {

struct FittedSpan {
    VectorSpanKind kind = VectorSpanKind::plain;
    std::uint32_t count = 0;

    // For a curve or a hold.
    int step_code = unit_step_code;
    stream::Coordinates first{};
    stream::CurveStyle style;
    std::vector<stream::IntTriple> residuals;
};

struct FittedTrack {
    std::vector<Float3> keys;  // Bit for bit what every decoder will give.
    std::size_t bits = 0;      // What it adds to a payload, give or take a byte for each span.
    std::vector<FittedSpan> spans;
};

// No key moves further than `bound`, and so neither does any point between keys. Equal neighbours stay equal, and so
// do equal ends. The keys must be finite, and there must be one. It cannot fail: keys that no lattice suits stay as
// they are. It may run on many threads at once.
FittedTrack fit_track(std::span<const Float3> keys, double bound);

// `tangents` holds an in-tangent and an out-tangent for each key of the cubic tracks, which come last.
std::vector<std::uint8_t> write_tracks(std::span<const FittedTrack* const> tracks,
                                       std::span<const Float3> tangents = {});

// What a span takes after one of the same length and about the same step.
std::size_t span_bits(const FittedSpan& span);

}  // namespace cubewarp::vectors
