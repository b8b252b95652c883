// Follows the references between the parts of a scene, once each part has been read.
#pragma once

#include "decoder/scene/scene.hpp"

namespace cubewarp {

// Sets every node's parent, children and order, and the scene's `parents_first` and `rest_world`.
void link_nodes(const Json& root, Scene& scene);

// Sets every clip's `weight_pointers`.
void follow_weight_pointers(const Json& root, Scene& scene);

}  // namespace cubewarp
