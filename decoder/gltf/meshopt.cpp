// Picks meshoptimizer's decoder and filter from the extension's members, which come from a file and may be anything.
#include "decoder/gltf/meshopt.hpp"

#include <meshoptimizer.h>

#include "decoder/gltf/document.hpp"

namespace cubewarp {
namespace {

using FilterFunction = void (*)(void*, std::size_t, std::size_t);
using DecodeFunction = int (*)(void*, std::size_t, std::size_t, const unsigned char*, std::size_t);

// The library asserts on sizes that it does not support, so these two check them first.
DecodeFunction decoder_for(std::string_view mode, std::size_t count, std::size_t stride) {
    const bool index_size = stride == 2 || stride == 4;
    if (mode == "ATTRIBUTES" && stride % 4 == 0 && stride > 0 && stride <= 256) return meshopt_decodeVertexBuffer;
    if (mode == "TRIANGLES" && index_size && count % 3 == 0) return meshopt_decodeIndexBuffer;
    if (mode == "INDICES" && index_size) return meshopt_decodeIndexSequence;
    return nullptr;
}

FilterFunction filter_for(std::string_view name, std::size_t stride) {
    if (name == "OCTAHEDRAL" && (stride == 4 || stride == 8)) return meshopt_decodeFilterOct;
    if (name == "QUATERNION" && stride == 8) return meshopt_decodeFilterQuat;
    if (name == "EXPONENTIAL" && stride % 4 == 0) return meshopt_decodeFilterExp;
#if MESHOPTIMIZER_VERSION >= 1000
    if (name == "COLOR" && (stride == 4 || stride == 8)) return meshopt_decodeFilterColor;
#endif
    return nullptr;
}

}  // namespace

bool can_decode_meshopt(std::string_view extension_name) {
    return extension_name == meshopt_extension || MESHOPTIMIZER_VERSION >= 1000;
}

Bytes decode_meshopt(const Json& parameters, const Bytes& payload, MeshoptFilter filtering,
                     const std::string& pointer) {
    const std::size_t count = uint_member(parameters, "count");
    const std::size_t stride = uint_member(parameters, "byteStride");
    const DecodeFunction decode = decoder_for(text(parameters, "mode"), count, stride);
    if (decode == nullptr) throw Error(pointer, "the mode, count and byteStride do not go together");

    const std::string_view name = text(parameters, "filter");
    const FilterFunction filter = filter_for(name, stride);
    if (filter == nullptr && !name.empty() && name != "NONE") {
        throw Error(pointer, "the filter " + in_quotes(name) + " is unknown, or does not suit the byteStride");
    }
    return Bytes::filled(count * stride, [&](std::span<std::uint8_t> data) {
        if (decode(data.data(), count, stride, payload.data(), payload.size()) != 0) {
            throw Error(pointer, "the meshopt data is damaged");
        }
        if (filter != nullptr && filtering == MeshoptFilter::applied) filter(data.data(), count, stride);
    });
}

}  // namespace cubewarp
