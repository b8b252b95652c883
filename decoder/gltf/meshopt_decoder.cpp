#include "decoder/gltf/meshopt_decoder.hpp"

#include <meshoptimizer.h>

namespace cubewarp {

bool has_meshoptimizer_1() {
    return MESHOPTIMIZER_VERSION >= 1000;
}

bool run_meshopt_decoder(const MeshoptLayout& layout, std::span<const std::uint8_t> payload,
                         std::span<std::uint8_t> decoded) {
    const auto& [mode, count, stride, filter] = layout;
    auto* decode = meshopt_decodeVertexBuffer;
    if (mode == "TRIANGLES") decode = meshopt_decodeIndexBuffer;
    if (mode == "INDICES") decode = meshopt_decodeIndexSequence;
    if (decode(decoded.data(), count, stride, payload.data(), payload.size()) != 0) return false;

    if (filter == "OCTAHEDRAL") meshopt_decodeFilterOct(decoded.data(), count, stride);
    if (filter == "QUATERNION") meshopt_decodeFilterQuat(decoded.data(), count, stride);
    if (filter == "EXPONENTIAL") meshopt_decodeFilterExp(decoded.data(), count, stride);
#if MESHOPTIMIZER_VERSION >= 1000
    if (filter == "COLOR") meshopt_decodeFilterColor(decoded.data(), count, stride);
#endif
    return true;
}

}  // namespace cubewarp
