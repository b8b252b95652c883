// Writes tracks in the stream layout.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "encoder/codec/coded_track.hpp"

namespace cubewarp {

// Appends the blocks of these tracks to a payload. Any digits on any valid grid are kept exactly.
void write_stream(std::span<const CodedTrack> tracks, std::vector<std::uint8_t>& payload);

}  // namespace cubewarp
