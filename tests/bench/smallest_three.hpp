// The peer of our sampler: the same seeking, slerp and scattering, over keys of one fixed size. ozz-animation's has 48
// bits, for which component is the largest, its sign, and the other three in 15 bits each.
#pragma once

#include <vector>

#include "decoder/runtime/pose_layout.hpp"
#include "decoder/runtime/timeline.hpp"
#include "decoder/scene/scene.hpp"

namespace cubewarp {

enum class FixedKeys : std::uint8_t { smallest_three, floats };

// A clip that turns each node and moves the first, all on one timeline. Its nodes are the joints of its pose.
struct FixedClip {
    FixedClip(const Scene& scene, const Clip& clip, FixedKeys key_kind);

    FixedKeys kind;
    std::size_t joints;
    runtime::Blob blob;
    runtime::Timeline timeline;
    std::vector<std::uint32_t> places;  // By joint, up to a whole vector.
    std::vector<std::uint8_t> rows;     // By key, with a plane for each field.
    std::vector<Float3> path;

    void sample(double seconds, std::uint32_t& hint, float* pose) const;
};

}  // namespace cubewarp
