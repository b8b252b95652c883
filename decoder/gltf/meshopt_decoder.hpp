// meshoptimizer's decoders. A native build links its library, and the WebAssembly calls its npm package.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>

namespace cubewarp {

// The names are the extension's. The library asserts on sizes that do not suit them, so those must be checked first.
struct MeshoptLayout {
    std::string_view mode;
    std::size_t count, stride;
    std::string_view filter = "NONE";
};

// Whether it is version 1.0 or later, which has KHR_meshopt_compression and its filter COLOR.
bool has_meshoptimizer_1();

// Returns false if the payload is damaged.
bool run_meshopt_decoder(const MeshoptLayout& layout, std::span<const std::uint8_t> payload,
                         std::span<std::uint8_t> decoded);

}  // namespace cubewarp
