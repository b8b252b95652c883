#include "viewer/model.hpp"

#include <algorithm>

#include "decoder/gltf/readable.hpp"
#include "decoder/loader/load.hpp"
#include "decoder/runtime/library.hpp"
#include "viewer/omissions.hpp"

namespace cubewarp::viewer {
namespace {

// Those of the default scene, or all if the file has no scene.
std::vector<bool> shown_nodes(const Model& model) {
    const tinygltf::Model& gltf = model.gltf;
    std::vector<bool> shown(gltf.nodes.size(), gltf.scenes.empty());
    if (gltf.scenes.empty()) return shown;
    for (const int root : gltf.scenes[std::max(gltf.defaultScene, 0)].nodes) shown[root] = true;
    for (const std::size_t node : model.scene.parents_first) {
        if (const std::size_t parent = model.scene.nodes[node].parent; parent != none && shown[parent])
            shown[node] = true;
    }
    return shown;
}

void find_items(Model& model) {
    const std::vector<bool> shown = shown_nodes(model);
    const std::vector<bool> hidden = model.visibility.always_hidden(model.scene);
    std::string_view compressed_by;
    for (std::size_t node = 0; node < shown.size(); ++node) {
        const std::size_t mesh = model.scene.nodes[node].mesh;
        if (!shown[node] || hidden[node] || mesh == none) continue;
        const std::vector<Primitive>& primitives = model.scene.meshes[mesh].primitives;
        if (primitives.size() != model.gltf.meshes[mesh].primitives.size()) {
            throw Error(pointer_to("meshes", mesh), "tinygltf cannot load one of its primitives");
        }
        for (std::size_t i = 0; i < primitives.size(); ++i) {
            if (!model.scene.has(primitives[i].position, 3)) continue;
            if (primitives[i].compressed_by.empty() || model.scene.accessors[primitives[i].position].has_view()) {
                model.items.push_back({node, mesh, i});
            } else {
                compressed_by = primitives[i].compressed_by;
            }
        }
    }
    if (!compressed_by.empty()) model.warnings.push_back(std::string(compressed_by) + " primitives are not drawn");
    std::ranges::stable_sort(model.items, {}, [&](const Item& item) {
        const int material = model.gltf_primitive(item).material;
        return material >= 0 && model.gltf.materials.at(material).alphaMode == "BLEND";
    });
}

}  // namespace

Model::Model(std::string file_name, Document document)
    : name(std::move(file_name)),
      scene(document),
      rig(document, scene),
      animation(std::make_shared<const runtime::Library>(document, scene)),
      visibility(document.json, scene),
      views(document.views),
      file_bytes(document.file_bytes),
      warnings(document.warnings) {
    require_readable(document, Needs::everything);
    std::ranges::copy(find_omissions(document.json, scene), std::back_inserter(warnings));
    // A missing image has its warning already.
    std::vector<bool> found;
    for (const Json& image : array_member(document.json, "images")) {
        found.push_back(document.images[found.size()] || member(image, "bufferView") != nullptr);
    }
    gltf = load_document(std::move(document));
    for (std::size_t i = 0; i < gltf.images.size(); ++i) {
        if (!found[i] || !gltf.images[i].image.empty()) continue;
        warnings.push_back(pointer_to("images", i) + ": cannot be decoded as PNG or JPEG (its type is " +
                           in_quotes(gltf.images[i].mimeType) + "), so the model is drawn without it");
    }
    find_items(*this);
}

const Accessor* Model::attribute(const Item& item, const std::map<std::string, int>& table, const std::string& semantic,
                                 std::size_t width) const {
    const auto entry = table.find(semantic);
    if (entry == table.end()) return nullptr;
    const Accessor& accessor = scene.accessors[entry->second];
    const bool fits = width == 0 ? accessor.width == 3 || accessor.width == 4 : accessor.width == width;
    return fits && accessor.count == vertex_count(item) ? &accessor : nullptr;
}

}  // namespace cubewarp::viewer
