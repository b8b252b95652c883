#include "encoder/rewrite/meshopt_view.hpp"

#include "decoder/gltf/meshopt.hpp"
#include "encoder/rewrite/meshopt_encoder.hpp"

namespace cubewarp {

View meshopt_view(std::span<const std::uint8_t> bytes, Json& parameters, std::string_view extension_name) {
    const std::size_t stride = uint_member(parameters, "byteStride");
    parameters["count"] = bytes.size() / stride;
    std::vector<std::uint8_t> encoded = run_meshopt_encoder(bytes, text(parameters, "mode"), stride);
    encoded.shrink_to_fit();
    const Bytes payload(std::move(encoded));
    return {decode_meshopt(parameters, payload, MeshoptFilter::applied, ""), payload, extension_name};
}

}  // namespace cubewarp
