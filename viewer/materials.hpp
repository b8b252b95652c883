// A model's textures on the GPU, and the uniforms of its materials.
#pragma once

#include <map>
#include <utility>

#include <tiny_gltf.h>

#include "viewer/gl.hpp"

namespace cubewarp::viewer {

// Texture units from 0 up to this hold a material's maps.
constexpr int material_map_count = 5;

class Materials {
  public:
    explicit Materials(const tinygltf::Model& gltf) : gltf_(gltf) {}

    // Also sets culling. A negative index is a plain grey.
    void use(const Program& program, int index);

  private:
    // Uploads it on first use. Returns false if there is no image that the GPU can take.
    bool bind(int texture, bool is_colour);

    const tinygltf::Model& gltf_;
    std::map<std::pair<int, bool>, Texture> textures_;
};

}  // namespace cubewarp::viewer
