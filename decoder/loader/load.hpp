// The loader's last step, for a caller that needs the document too. Every index means the same in both.
#pragma once

#include <tiny_gltf.h>

#include "decoder/gltf/document.hpp"

namespace cubewarp {

tinygltf::Model load_document(Document document);

}  // namespace cubewarp
