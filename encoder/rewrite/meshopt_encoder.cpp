#include "encoder/rewrite/meshopt_encoder.hpp"

#include <algorithm>
#include <cstring>
#include <mutex>

#include <meshoptimizer.h>

namespace cubewarp {

std::vector<std::uint8_t> run_meshopt_encoder(std::span<const std::uint8_t> bytes, std::string_view mode,
                                              std::size_t stride) {
    // These are global to the library, and from 1.0 on its default vertex version is one that EXT does not allow.
    static std::once_flag versions;
    std::call_once(versions, [] {
        meshopt_encodeVertexVersion(0);
        meshopt_encodeIndexVersion(1);
    });

    const std::size_t count = bytes.size() / stride;
    std::vector<std::uint8_t> payload;
    if (mode == "ATTRIBUTES") {
        payload.resize(meshopt_encodeVertexBufferBound(count, stride));
        payload.resize(meshopt_encodeVertexBuffer(payload.data(), payload.size(), bytes.data(), count, stride));
        return payload;
    }
    std::vector<unsigned> indices(count);
    for (std::size_t i = 0; i < count; ++i) std::memcpy(&indices[i], &bytes[i * stride], stride);
    const std::size_t vertices = std::size_t{std::ranges::max(indices)} + 1;
    const bool triangles = mode == "TRIANGLES";
    const auto bound = triangles ? meshopt_encodeIndexBufferBound : meshopt_encodeIndexSequenceBound;
    payload.resize(bound(count, vertices));
    payload.resize(triangles ? meshopt_encodeIndexBuffer(payload.data(), payload.size(), indices.data(), count)
                             : meshopt_encodeIndexSequence(payload.data(), payload.size(), indices.data(), count));
    return payload;
}

}  // namespace cubewarp
