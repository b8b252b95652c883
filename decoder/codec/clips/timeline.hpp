// Reads a clip's key times.
#pragma once

#include <span>

#include "decoder/codec/byte_reader.hpp"
#include "decoder/codec/stream/bit_reader.hpp"

namespace cubewarp::clips {

// Reads all of one timeline but its count, which is the size of `times`.
[[nodiscard]] Status read_timeline(stream::BitReader& heads, ByteReader& plain, std::span<float> times);

// Copies floats from the plain bytes. After a failure, which the reader notes, they are as they were.
void read_floats(ByteReader& plain, std::span<float> floats);

}  // namespace cubewarp::clips
