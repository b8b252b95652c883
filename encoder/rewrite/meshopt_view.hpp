// Compresses bytes with meshoptimizer, in the versions that EXT_meshopt_compression allows.
#pragma once

#include <cstdint>
#include <span>
#include <string_view>

#include "decoder/gltf/document.hpp"

namespace cubewarp {

inline bool has_filter(const Json& parameters) {
    return !text(parameters, "filter").empty() && text(parameters, "filter") != "NONE";
}

// `parameters` is the extension's object: its mode, byteStride and filter are read, and its count is set.
// `bytes` are from before any filter. The view's data is decoded from its payload.
View meshopt_view(std::span<const std::uint8_t> bytes, Json& parameters, std::string_view extension_name);

}  // namespace cubewarp
