// Writes a payload of mode CLIP.
#pragma once

#include <span>
#include <vector>

#include "encoder/codec/clips/fit_keys.hpp"

namespace cubewarp::clips {

struct ClipChannel {
    std::uint32_t node = 0;
    bool listed = false;
    // All three are null or empty for a channel that the payload does not hold. Channels with the same `fitted` are
    // twins.
    const SourceKeys* source = nullptr;
    const FittedKeys* fitted = nullptr;
    std::span<const float> times = {};
};

// A channel that does not move gets two keys: at the first and the last time of all the channels that the payload
// holds. Throws std::length_error if the clip is too large for a payload.
std::vector<std::uint8_t> write_clip(std::span<const ClipChannel> channels);

}  // namespace cubewarp::clips
