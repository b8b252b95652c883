// The second stage of decoding: digits to rotations or frames, in SIMD.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

#include "decoder/codec/batch.hpp"
#include "decoder/codec/grid.hpp"
#include "decoder/codec/modes.hpp"

namespace cubewarp {

// A grid and a destination type, in the form that the kernels want. Make one for each track.
struct Expansion {
    Expansion(const Grid& grid, Mode output_mode, Format output_format);

    Mode mode;
    Format format;
    std::uint32_t charts;
    bool has_reference;
    float half_resolution;
    std::array<float, 3> half_origin;  // With n = digit + half_origin, x = n / half_resolution
    float cubic, linear;               // and y = cubic * n^3 + linear * n.
    Quat reference;                    // Of any length, since the product is normalised.
};

// Writes `count` elements (at least one), each within float_tolerance of scalar::rotation or scalar::frame.
// `destination` must be aligned to 4. A whole vector is faster than a ragged end, so up to `spare` elements after
// them may be overwritten too.
void expand(const Expansion& expansion, const DigitBatch& batch, std::size_t count, std::uint8_t* destination,
            std::size_t spare = 0);

}  // namespace cubewarp
