// meshoptimizer's encoders. A native build links its library, and the WebAssembly calls its npm package.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

namespace cubewarp {

// In the versions that EXT_meshopt_compression allows. The stride must suit the mode, which is the extension's.
std::vector<std::uint8_t> run_meshopt_encoder(std::span<const std::uint8_t> bytes, std::string_view mode,
                                              std::size_t stride);

}  // namespace cubewarp
