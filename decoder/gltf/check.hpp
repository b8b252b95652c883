// The checks that go beyond the shape of single values.
#pragma once

#include <cstdint>

#include "decoder/gltf/document.hpp"

namespace cubewarp {

void check_version(const Json& root);

// Nodes must form trees, and channels must name samplers that exist.
void check_graph(const Json& root);

// Sizes that the file states but does not store must stay under the limit.
void check_decoded_size(const Json& root, std::uint64_t max_decoded_bytes);

// Accessors must lie inside their views, with sparse indices in order.
void check_accessors(const Document& document);

}  // namespace cubewarp
