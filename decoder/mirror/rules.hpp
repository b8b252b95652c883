// How a joint's local transform follows from its opposite's, so that the whole pose is reflected in world space.
//
// Let M be the reflection, and let C take a joint's axes to its opposite's across the plane of a symmetric stance. The
// joint's world transform is then M W C, where W is the opposite's, and its local one is inverse(C of the parent) L C.
// That is linear in each of L's rotation, translation and scale, so it serves cubic tangents too.
#pragma once

#include <array>
#include <vector>

#include <cubewarp/runtime.hpp>

#include "decoder/mirror/pairing.hpp"
#include "decoder/mirror/stance.hpp"

namespace cubewarp::runtime {

template <std::size_t N>
struct LinearMap {
    std::array<std::array<float, N>, N> columns{};

    std::array<float, N> operator()(const float* value) const {
        std::array<float, N> result{};
        for (std::size_t column = 0; column < N; ++column) {
            for (std::size_t row = 0; row < N; ++row) result[row] += columns[column][row] * value[column];
        }
        return result;
    }
};

struct MirrorRule {
    std::size_t opposite = none;  // If there is none, the node keeps its own motion.
    LinearMap<4> rotation;
    LinearMap<3> translation, scale;
};

// By node.
std::vector<MirrorRule> mirror_rules(const Rig& rig, std::span<const std::size_t> opposites, const Stance& stance,
                                     Plane plane);

// The plane that the pairs clearly lie across, or else `usual`.
Plane likely_plane(const Rig& rig, std::span<const std::size_t> opposites, Plane usual = Plane::yz);

}  // namespace cubewarp::runtime
