// The shape of a glTF document, as far as this project relies on it: where the indices, sizes and vectors are.
#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "decoder/gltf/json.hpp"

namespace cubewarp {

// Throws unless every such value has the right type and every index is in range. Code that runs later can then
// follow them without checks. Whole numbers that were written like 3.0 become integers.
//
// With `dropped`, an optional member that stands for nothing is removed first, and its pointer is listed there.
void check_structure(Json& root, std::vector<std::string>* dropped = nullptr);

// Visits each index into `collection` ("accessors" or "bufferViews") that glTF or a known extension defines.
void for_each_reference(Json& root, std::string_view collection, const std::function<void(Json& index)>& visit);

}  // namespace cubewarp
