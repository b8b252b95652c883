// Counts the frames that had to be repaired before they could be coded, for a warning.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "decoder/math/frame.hpp"
#include "encoder/measure/error_stats.hpp"

namespace cubewarp {

struct FrameRepairs {
    std::size_t skewed = 0, without_tangent = 0, without_normal = 0, without_handedness = 0;

    void count(const SourceFrame& frame, bool has_tangents);
    bool any() const { return skewed + without_tangent + without_normal + without_handedness > 0; }
};

// One warning for each kind of repair. `advice` ends each.
void warn_of_repairs(const Scene& scene, std::span<const std::pair<Place, FrameRepairs>> repairs,
                     std::string_view advice, std::vector<std::string>& warnings);

}  // namespace cubewarp
