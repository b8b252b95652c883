#include "encoder/rewrite/obstacle.hpp"

#include "decoder/gltf/unknown.hpp"

namespace cubewarp {
namespace {

std::string required_unknown_extension(const Document& document, std::string_view collection, std::size_t index) {
    const std::string_view name = required_unknown_extension_on(document.json, collection, index);
    if (name.empty()) return "";
    return "its meaning depends on the unknown extension " + in_quotes(name);
}

}  // namespace

std::string obstacle_to_reading(const Accessor& accessor) {
    if (accessor.count == 0) return "has no elements";
    return accessor.readable() ? "" : "compressed in a way that this build cannot read";
}

std::string obstacle_to_coding(const Document& document, const Scene& scene, std::size_t accessor) {
    const Accessor& values = scene.accessors[accessor];
    if (!values.readable()) return obstacle_to_reading(values);
    const std::size_t view = values.has_view() ? values.dense.view : values.sparse_values.view;
    if (view != Run::no_view && document.views[view].compression == cubewarp_extension)
        return "already coded, and kept as it is, since coding again would add error";

    std::string reason = required_unknown_extension(document, "accessors", accessor);
    if (reason.empty() && view != Run::no_view) reason = required_unknown_extension(document, "bufferViews", view);
    return reason;
}

std::string obstacle_to_coding(const Primitive& primitive) {
    if (primitive.compressed_by.empty()) return "";
    return "inside a " + std::string(primitive.compressed_by) + " payload, which passes through";
}

}  // namespace cubewarp
