// Writes key times exactly, as ticks of a clock wherever they are near enough to that.
#pragma once

#include <span>
#include <vector>

#include "encoder/codec/stream/bit_writer.hpp"

namespace cubewarp::clips {

// There is at least one time.
void write_timeline(std::span<const float> times, stream::BitWriter& heads, std::vector<std::uint8_t>& plain);

void write_floats(std::span<const float> floats, std::vector<std::uint8_t>& plain);

}  // namespace cubewarp::clips
