// meshoptimizer, through its npm package.
#include <string>

#include "decoder/gltf/meshopt_decoder.hpp"
#include "encoder/rewrite/meshopt_encoder.hpp"
#include "encoder/web/wasm/host.hpp"

namespace cubewarp {

bool has_meshoptimizer_1() {
    return true;
}

bool run_meshopt_decoder(const MeshoptLayout& layout, std::span<const std::uint8_t> payload,
                         std::span<std::uint8_t> decoded) {
    const emscripten::val mode(std::string{layout.mode});
    const emscripten::val filter(std::string{layout.filter});
    return web::host().call<bool>("decodeMeshopt", web::view_of(payload), web::view_of(decoded), mode, layout.stride,
                                  filter);
}

std::vector<std::uint8_t> run_meshopt_encoder(std::span<const std::uint8_t> bytes, std::string_view mode,
                                              std::size_t stride) {
    const emscripten::val name(std::string{mode});
    return emscripten::convertJSArrayToNumberVector<std::uint8_t>(
        web::host().call<emscripten::val>("encodeMeshopt", web::view_of(bytes), name, stride));
}

}  // namespace cubewarp
