// The instances of a node, from EXT_mesh_gpu_instancing.
#pragma once

#include "decoder/scene/scene.hpp"

namespace cubewarp {

// Whatever a node does not give for an instance is the identity's.
struct Instance {
    Vec3 translation{0, 0, 0}, scale{1, 1, 1};
    Vec4 rotation{0, 0, 0, 1};

    Affine transform() const { return Affine::from(translation, rotation, scale); }
};

std::size_t instance_count(const Scene& scene, const Node& node);
Instance instance_at(const Scene& scene, const Node& node, std::size_t index);

}  // namespace cubewarp
