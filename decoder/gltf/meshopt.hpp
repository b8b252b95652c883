// Reads views that EXT_meshopt_compression or KHR_meshopt_compression holds.
#pragma once

#include <string>
#include <string_view>

#include "decoder/gltf/bytes.hpp"
#include "decoder/gltf/json.hpp"

namespace cubewarp {

// The KHR extension needs meshoptimizer 1.0.
bool can_decode_meshopt(std::string_view extension_name);

// `parameters` is the extension's object. Without its filter, the result can be compressed again with no loss.
enum class MeshoptFilter : bool { skipped, applied };
Bytes decode_meshopt(const Json& parameters, const Bytes& payload, MeshoptFilter filtering, const std::string& pointer);

}  // namespace cubewarp
