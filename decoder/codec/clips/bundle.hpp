// Decodes up to eight curves of one length together, one in each lane of a vector.
#pragma once

#include <array>

#include "decoder/codec/clips/format.hpp"
#include "decoder/codec/stream/stencil.hpp"

namespace cubewarp::clips {

struct CurveHead {
    stream::CurveStyle style = {};
    float step = 0;
    stream::Coordinates origin{};  // Of the first key, in steps.
    bool is_rotation = false;
    Quat reference{};  // Zeros, unless it is one.

    float* values = nullptr;  // Where the first key goes.
    std::size_t stride = 0;   // Floats from one key to the next.
    std::size_t width = 0;    // Floats to write for each: 1 to 3, or 4 for a rotation.
};

struct Bundle {
    std::uint32_t key_count = 0;  // At least two.
    std::size_t curve_count = 0;
    std::array<CurveHead, bundle_lanes> curves;
};

// All strands lie in one run of bytes. Each block's list for lane l is the next on strand l modulo their number.
struct Strands {
    stream::BitReader bytes;
    std::array<std::size_t, strand_count> positions{};  // In bits.
};

// Returns false if a list of residuals is not sound. `orders` saves work from one bundle to the next.
[[nodiscard]] bool decode_bundle(const Bundle& bundle, Strands& strands, stream::DecodeOrderCache& orders);

}  // namespace cubewarp::clips
