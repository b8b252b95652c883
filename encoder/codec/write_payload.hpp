// Writes a whole payload: header, cubic tangents, then the tracks in either layout.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "encoder/codec/coded_track.hpp"

namespace cubewarp {

struct PayloadKind {
    Mode mode = Mode::rotations;
    Layout layout = Layout::packed;
    Format format = Format::float32;
};

// All that comes before the keys.
std::vector<std::uint8_t> write_header(const PayloadKind& kind, std::size_t count,
                                       std::span<const std::uint8_t> tangents = {});

// A frame payload has one track. Cubic tracks come last, and `tangents` holds the in- and out-tangent of each of
// their keys, already in the payload's format.
std::vector<std::uint8_t> write_payload(const PayloadKind& kind, std::span<const CodedTrack> tracks,
                                        std::span<const std::uint8_t> tangents = {});

}  // namespace cubewarp
