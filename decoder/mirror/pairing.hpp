// Finds each joint's opposite.
#pragma once

#include <span>
#include <string>
#include <utility>
#include <vector>

#include "decoder/mirror/rig.hpp"

namespace cubewarp::runtime {

using NamePairs = std::span<const std::pair<std::string, std::string>>;

// By node: its opposite, itself if it is on neither side, or `none`. Opposites' parents are opposites too,
// except for an avatar's expressions.
// Throws if one of the given pairs cannot be one.
std::vector<std::size_t> pair_joints(const Rig& rig, NamePairs given);

}  // namespace cubewarp::runtime
