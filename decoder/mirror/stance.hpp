// Finds a pose in which a rig is symmetric, and the plane that it is symmetric about.
#pragma once

#include <span>
#include <vector>

#include <cubewarp/runtime.hpp>

#include "decoder/mirror/rig.hpp"

namespace cubewarp::runtime {

struct Stance {
    std::span<const Affine> world;  // One of the rig's.
    Vec3 normal;                    // The given plane's, unless the model stands turned.
};

// `opposites` is by node, as from `pair_joints`.
Stance choose_stance(const Rig& rig, std::span<const std::size_t> opposites, Plane plane);

// The joints that are their own opposites and yet lie well to one side.
std::vector<std::size_t> off_centre_joints(const Rig& rig, std::span<const std::size_t> opposites,
                                           const Stance& stance);

}  // namespace cubewarp::runtime
