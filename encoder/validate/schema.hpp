// The extensions' JSON schemas, checked on a document of which nothing is known yet.
#pragma once

#include <vector>

#include "decoder/gltf/document.hpp"
#include "encoder/validate/validate.hpp"

namespace cubewarp {

// "/bufferViews/3/extensions/CUBEWARP_rotation_compression".
std::string extension_pointer(std::string_view collection, std::size_t index,
                              std::string_view name = cubewarp_extension);

void check_schemas(const Json& root, std::vector<Finding>& findings);

}  // namespace cubewarp
