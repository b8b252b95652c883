// Writes tracks in the packed layout.
#pragma once

#include <cstdint>
#include <vector>

#include "encoder/codec/coded_track.hpp"

namespace cubewarp {

constexpr std::uint64_t join_digits(const Grid& grid, const Digits& digits) {
    std::uint64_t code = digits.chart;
    for (std::size_t axis = 3; axis-- > 0;) code = code * grid.levels[axis] + digits.axis[axis];
    return code;
}

// Appends one track to a payload. Frames take 16, 24 or 32 bits where they fit, as a vertex attribute must.
void write_packed_track(const CodedTrack& track, Mode mode, std::vector<std::uint8_t>& payload);

}  // namespace cubewarp
