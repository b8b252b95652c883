// Shares coded tracks out among views: one for each clip, so that a clip is contiguous and decodes alone, and one for
// the tracks that clips share. Data that is no track gets a view to itself.
#pragma once

#include <functional>
#include <span>
#include <vector>

#include "encoder/kinds/targets.hpp"

namespace cubewarp {

// Coded keys that one or more targets will read. Each takes as many elements as it has, from the start.
struct StoredTrack {
    std::vector<const Target*> targets;
    std::size_t decoded_size = 0;  // With any cubic tangents.
    Component component = Component::float32;
    Placement::Bounds bounds = Placement::Bounds::dropped;
};

// Writes the payload for some of the tracks, given by index. The cubic ones are last, as a payload has them.
using PayloadWriter = std::function<std::vector<std::uint8_t>(std::span<const std::size_t>)>;

std::vector<CodedPart> write_bundles(std::span<const StoredTrack> tracks, const PayloadWriter& write,
                                     const Workers& workers);

}  // namespace cubewarp
