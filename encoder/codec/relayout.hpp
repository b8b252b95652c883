// Gets a payload's digits back, and changes its layout without loss.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "encoder/codec/coded_track.hpp"

namespace cubewarp {

// Nothing if the payload is not valid. Each track of a stream is on the smallest window that holds it.
std::optional<std::vector<CodedTrack>> read_tracks(std::span<const std::uint8_t> payload);

// A payload that decodes to the same bits. Nothing if this one is not valid.
std::optional<std::vector<std::uint8_t>> relayout(std::span<const std::uint8_t> payload, Layout layout);

}  // namespace cubewarp
