// Changes a payload's layout without loss.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "encoder/codec/coded_track.hpp"

namespace cubewarp {

// The tracks of a stream payload, each on the smallest window that holds it. Nothing if it is not a valid stream.
std::optional<std::vector<CodedTrack>> read_stream_tracks(std::span<const std::uint8_t> payload);

// A packed payload that decodes to the same bits. Nothing if `payload` is not a valid stream.
std::optional<std::vector<std::uint8_t>> stream_to_packed(std::span<const std::uint8_t> payload);

}  // namespace cubewarp
