// Values are out of reach in three ways: this build cannot decode their view, an unknown extension holds their bytes,
// or one that the file requires may give those bytes another meaning.
#include "decoder/gltf/readable.hpp"

#include <string>

#include "decoder/gltf/unknown.hpp"

namespace cubewarp {
namespace {

Error held_by_unknown(const std::string& pointer, std::string_view name) {
    return {pointer, "its data depends on the unknown extension " + in_quotes(name) +
                         "; export the model without that extension"};
}

std::optional<Error> unreadable_place(const Document& document, const Json& place) {
    if (member(place, "bufferView") == nullptr) return std::nullopt;
    const std::size_t view = uint_member(place, "bufferView");
    if (!document.views[view].readable()) return unreadable_view(document, view);
    const std::string_view name = required_unknown_extension_on(document.json, "bufferViews", view);
    if (name.empty()) return std::nullopt;
    return held_by_unknown(pointer_to("bufferViews", view), name);
}

std::optional<Error> unreadable_motion(const Document& document) {
    for (const Json& clip : array_member(document.json, "animations")) {
        for (const Json& sampler : array_member(clip, "samplers")) {
            for (const char* key : {"input", "output"}) {
                if (auto error = unreadable_accessor(document, uint_member(sampler, key))) return error;
            }
        }
    }
    for (const Json& skin : array_member(document.json, "skins")) {
        if (member(skin, "inverseBindMatrices") == nullptr) continue;
        if (auto error = unreadable_accessor(document, uint_member(skin, "inverseBindMatrices"))) return error;
    }
    return std::nullopt;
}

// A mesh compression leaves its attributes without views, as Draco does.
std::optional<Error> unreadable_primitives(const Document& document) {
    const auto meshes = array_member(document.json, "meshes");
    for (std::size_t mesh = 0; mesh < meshes.size(); ++mesh) {
        const auto primitives = array_member(meshes[mesh], "primitives");
        for (std::size_t i = 0; i < primitives.size(); ++i) {
            const std::string_view name = unknown_extension_on(primitives[i]);
            if (name.empty() || extension(primitives[i], "KHR_draco_mesh_compression") != nullptr) continue;
            for (const std::size_t index : *member(primitives[i], "attributes")) {
                const Json& accessor = array_member(document.json, "accessors")[index];
                if (member(accessor, "bufferView") != nullptr || member(accessor, "sparse") != nullptr) continue;
                return held_by_unknown(pointer_to("meshes", mesh) + pointer_to("primitives", i), name);
            }
        }
    }
    return std::nullopt;
}

}  // namespace

std::optional<Error> unreadable_accessor(const Document& document, std::size_t index) {
    if (const std::string_view name = required_unknown_extension_on(document.json, "accessors", index); !name.empty())
        return held_by_unknown(pointer_to("accessors", index), name);
    const Json& accessor = array_member(document.json, "accessors")[index];
    const Json* sparse = member(accessor, "sparse");
    if (auto error = unreadable_place(document, accessor); error || sparse == nullptr) return error;
    if (auto error = unreadable_place(document, *member(*sparse, "indices"))) return error;
    return unreadable_place(document, *member(*sparse, "values"));
}

Error unreadable_view(const Document& document, std::size_t view) {
    const std::string pointer = pointer_to("bufferViews", view);
    const std::string_view compression = document.views[view].compression;
    if (compression.empty())
        return held_by_unknown(pointer, unknown_extension_on(array_member(document.json, "bufferViews")[view]));
    return {pointer, "this build cannot read " + std::string(compression) +
                         "; build Cubewarp with meshoptimizer 1.0 or later, or write the model with "
                         "EXT_meshopt_compression (gltfpack -cc in place of -cz)"};
}

std::optional<Error> find_unreadable(const Document& document, Needs needs) {
    if (needs == Needs::motion) return unreadable_motion(document);
    for (std::size_t i = 0; i < array_member(document.json, "accessors").size(); ++i) {
        if (auto error = unreadable_accessor(document, i)) return error;
    }
    return unreadable_primitives(document);
}

void require_readable(const Document& document, Needs needs) {
    if (const auto error = find_unreadable(document, needs)) throw Error(*error);
}

}  // namespace cubewarp
