// Where each joint's values lie among the floats of a pose.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>

#include <vector>

namespace cubewarp::runtime {

constexpr std::size_t widest_vector = 16;  // In floats.

// A pose is one array: every rotation, every translation, every scale, the morph weights, and some spare floats. Lanes
// that have no track write their rotations there, and a vector may run into them.
struct PoseLayout {
    static constexpr std::size_t spare_floats = 4 * widest_vector;

    struct Morphs {
        std::uint32_t joint, first, count;
    };

    std::size_t joints = 0;
    std::vector<Morphs> morphs;  // For the joints that have any weight, in order.

    static std::size_t rotation(std::size_t joint) { return 4 * joint; }
    std::size_t translation(std::size_t joint) const { return 4 * joints + 3 * joint; }
    std::size_t scale(std::size_t joint) const { return 7 * joints + 3 * joint; }
    std::size_t spare() const { return morphs.empty() ? scale(joints) : morphs.back().first + morphs.back().count; }

    // With a count of zero if the joint has none.
    Morphs weights(std::size_t joint) const {
        const auto found = std::ranges::lower_bound(morphs, joint, {}, &Morphs::joint);
        return found != morphs.end() && found->joint == joint ? *found : Morphs{};
    }
};

}  // namespace cubewarp::runtime
