// tinygltf checks no bounds, and does not know the extension. So the document is read and checked by our own code, and
// tinygltf gets a plain GLB from memory. What it would drop or refuse is hidden from it first.
#include <cubewarp/tinygltf.hpp>

#include <string>
#include <vector>

#include "decoder/gltf/assemble.hpp"
#include "decoder/gltf/read.hpp"
#include "decoder/loader/load.hpp"

namespace cubewarp {
namespace {

// WebP and KTX2 are beyond tinygltf's decoder, which is no reason to lose the model.
bool load_image_if_possible(tinygltf::Image* image, int index, std::string* /*errors*/, std::string* warnings,
                            int width, int height, const unsigned char* bytes, int size, void* /*user*/) {
    tinygltf::LoadImageData(image, index, warnings, warnings, width, height, bytes, size, nullptr);
    return true;
}

// Every file that the model may name has been read already.
tinygltf::FsCallbacks no_file_access() {
    tinygltf::FsCallbacks callbacks{};
    callbacks.FileExists = [](const std::string&, void*) { return false; };
    callbacks.ExpandFilePath = [](const std::string& path, void*) { return path; };
    callbacks.ReadWholeFile = [](std::vector<unsigned char>*, std::string*, const std::string&, void*) {
        return false;
    };
    return callbacks;
}

// tinygltf drops a channel that has no node, as every KHR_animation_pointer channel has.
void keep_pointer_channels(Json& root) {
    for (Json& clip : array_member(root, "animations")) {
        for (Json& channel : array_member(clip, "channels")) channel["target"].emplace("node", -1);
    }
}

struct HiddenIndices {
    std::size_t mesh, primitive, accessor;
};

// It refuses the whole model over indices that have no view, as a Draco primitive's have.
std::vector<HiddenIndices> hide_indices_without_views(Json& root) {
    std::vector<HiddenIndices> hidden;
    const auto meshes = array_member(root, "meshes");
    for (std::size_t mesh = 0; mesh < meshes.size(); ++mesh) {
        const auto primitives = array_member(meshes[mesh], "primitives");
        for (std::size_t i = 0; i < primitives.size(); ++i) {
            if (member(primitives[i], "indices") == nullptr) continue;
            const std::size_t accessor = uint_member(primitives[i], "indices");
            if (member(array_member(root, "accessors")[accessor], "bufferView") != nullptr) continue;
            hidden.push_back({mesh, i, accessor});
            primitives[i].erase("indices");
        }
    }
    return hidden;
}

}  // namespace

tinygltf::Model load_document(Document document) {
    keep_pointer_channels(document.json);
    const std::vector<HiddenIndices> hidden = hide_indices_without_views(document.json);
    document.extra_chunks.clear();
    const std::vector<std::uint8_t> glb = plain_glb(std::move(document));

    tinygltf::TinyGLTF loader;
    loader.SetFsCallbacks(no_file_access());
    loader.SetImageLoader(load_image_if_possible, nullptr);

    tinygltf::Model model;
    std::string errors;
    std::string warnings;
    if (!loader.LoadBinaryFromMemory(&model, &errors, &warnings, glb.data(), static_cast<unsigned>(glb.size()))) {
        throw Error("", "tinygltf cannot load it: " + errors.substr(0, errors.find_last_not_of('\n') + 1));
    }
    for (const auto& [mesh, primitive, accessor] : hidden) {
        model.meshes.at(mesh).primitives.at(primitive).indices = static_cast<int>(accessor);
    }
    return model;
}

tinygltf::Model load_model(const std::filesystem::path& path, const ReadOptions& options) {
    return naming_file(path, [&] { return load_document(read_document(path, options)); });
}

tinygltf::Model load_model(std::span<const std::uint8_t> bytes, const ReadOptions& options) {
    return load_document(read_document(Bytes(bytes, nullptr), options));
}

}  // namespace cubewarp
