// How far an error in a node's translation or scale can move anything. Both hold for any clip, and any mix of clips.
#pragma once

#include <vector>

#include "decoder/scene/scene.hpp"

namespace cubewarp {

// By node: the most scene units that one unit of its translation can be.
std::vector<double> translation_levers(const Scene& scene);

// By node: the most scene units that a change of one in its scale can move a node or a vertex. It is infinite above
// instances, and counts each morph target at full weight.
std::vector<double> scale_levers(const Scene& scene);

}  // namespace cubewarp
