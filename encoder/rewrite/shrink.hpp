// Cuts the unused bytes out of a view: whole stretches, and columns of interleaved vertices.
#pragma once

#include <cstddef>
#include <vector>

#include "decoder/gltf/accessor.hpp"
#include "decoder/gltf/document.hpp"

namespace cubewarp {

// A run that stays, and the JSON object that holds its bufferView and byteOffset.
struct Tenant {
    Run run;
    Json* place;
};

// A compressed view stays compressed, with no loss. Tenants left with another stride than the rest get a new view.
void shrink_view(Document& document, std::size_t view, std::vector<Tenant> tenants);

}  // namespace cubewarp
