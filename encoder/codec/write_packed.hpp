// Writes tracks in the packed layout.
#pragma once

#include <cstdint>
#include <vector>

#include "encoder/codec/coded_track.hpp"

namespace cubewarp {

// Appends one track to a payload. Frames take 16, 24 or 32 bits where they fit, as a vertex attribute must.
void write_packed_track(const CodedTrack& track, Mode mode, std::vector<std::uint8_t>& payload);

}  // namespace cubewarp
