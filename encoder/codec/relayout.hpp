// Changes a payload's layout without loss.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "encoder/codec/coded_track.hpp"

namespace cubewarp {

// A payload that decodes to the same bits. Nothing if this one is not valid.
std::optional<std::vector<std::uint8_t>> relayout(std::span<const std::uint8_t> payload, Layout layout);

}  // namespace cubewarp
