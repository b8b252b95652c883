// What a primitive's materials ask of its mesh. Those of its variants count too.
#pragma once

#include "decoder/gltf/json.hpp"

namespace cubewarp {

struct MaterialNeeds {
    bool is_blended = false;        // Then the order of its triangles shows.
    double uv_magnification = 1;    // The most that a texture transform scales UVs up.
    std::size_t normal_uv_set = 0;  // The one that tangents follow.
};

MaterialNeeds needs_of_materials(const Json& root, const Json& primitive);

}  // namespace cubewarp
