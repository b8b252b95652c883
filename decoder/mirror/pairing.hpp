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

// For each of `own`, which of `others` is its opposite: the same name on the other side, else the same name, or `none`.
// Of several such, one in the same place is best, so that targets with no names pair off in order.
std::vector<std::size_t> pair_names(std::span<const std::string> own, std::span<const std::string> others);

}  // namespace cubewarp::runtime
