// Checks the extension's members, which come from a file and may be anything, before meshoptimizer sees them.
#include "decoder/gltf/meshopt.hpp"

#include "decoder/gltf/document.hpp"
#include "decoder/gltf/meshopt_decoder.hpp"

namespace cubewarp {
namespace {

bool suits_mode(const MeshoptLayout& layout) {
    const bool is_index_size = layout.stride == 2 || layout.stride == 4;
    if (layout.mode == "ATTRIBUTES") return layout.stride % 4 == 0 && layout.stride > 0 && layout.stride <= 256;
    if (layout.mode == "TRIANGLES") return is_index_size && layout.count % 3 == 0;
    return layout.mode == "INDICES" && is_index_size;
}

bool suits_filter(std::string_view filter, std::size_t stride) {
    if (filter == "OCTAHEDRAL" || (filter == "COLOR" && has_meshoptimizer_1())) return stride == 4 || stride == 8;
    if (filter == "QUATERNION") return stride == 8;
    if (filter == "EXPONENTIAL") return stride % 4 == 0;
    return filter.empty() || filter == "NONE";
}

}  // namespace

bool can_decode_meshopt(std::string_view extension_name) {
    return extension_name == meshopt_extension || has_meshoptimizer_1();
}

Bytes decode_meshopt(const Json& parameters, const Bytes& payload, MeshoptFilter filtering,
                     const std::string& pointer) {
    MeshoptLayout layout{text(parameters, "mode"), uint_member(parameters, "count"),
                         uint_member(parameters, "byteStride")};
    if (!suits_mode(layout)) throw Error(pointer, "the mode, count and byteStride do not go together");
    const std::string_view filter = text(parameters, "filter");
    if (!suits_filter(filter, layout.stride))
        throw Error(pointer, "the filter " + in_quotes(filter) + " is unknown, or does not suit the byteStride");
    if (filtering == MeshoptFilter::applied && !filter.empty()) layout.filter = filter;

    return Bytes::filled(layout.count * layout.stride, [&](std::span<std::uint8_t> data) {
        if (!run_meshopt_decoder(layout, payload, data)) throw Error(pointer, "the meshopt data is damaged");
    });
}

}  // namespace cubewarp
