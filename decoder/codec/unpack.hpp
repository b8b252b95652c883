// The first stage of packed decoding: mixed-radix codes to digits, in SIMD.
#pragma once

#include <cstddef>

#include "decoder/codec/batch.hpp"
#include "decoder/codec/packed.hpp"

namespace cubewarp {

// Splits `count` codes of the track, from `first` on. The digits are exactly those of scalar::split_code.
void unpack(const PackedTrack& track, std::size_t first, std::size_t count, DigitBatch& batch);

}  // namespace cubewarp
