// Where a model's bytes are, and what its payloads hold: the content of `cubewarp info`.
#pragma once

#include <string>

#include "decoder/gltf/document.hpp"

namespace cubewarp {

Json take_inventory(const Document& document, const std::string& file);

// Payloads of one kind are summed, since a character can have a hundred.
std::string inventory_text(const Json& inventory);

}  // namespace cubewarp
