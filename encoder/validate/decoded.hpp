// What glTF asks of the data that payloads decode to, which a validator without the extension cannot see.
#pragma once

#include <vector>

#include "decoder/gltf/document.hpp"
#include "encoder/validate/validate.hpp"

namespace cubewarp {

void check_decoded(const Document& document, std::vector<Finding>& findings);

}  // namespace cubewarp
