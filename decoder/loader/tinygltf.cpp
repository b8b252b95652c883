#include <cubewarp/tinygltf.hpp>

#include <string>
#include <vector>

#include <cubewarp/decoder.hpp>

#include "decoder/gltf/read.hpp"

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

tinygltf::Model load_plain(const std::vector<std::uint8_t>& glb) {
    tinygltf::TinyGLTF loader;
    loader.SetFsCallbacks(no_file_access());
    loader.SetImageLoader(load_image_if_possible, nullptr);

    tinygltf::Model model;
    std::string errors;
    std::string warnings;
    if (!loader.LoadBinaryFromMemory(&model, &errors, &warnings, glb.data(), static_cast<unsigned>(glb.size()))) {
        throw Error("", "tinygltf cannot load it: " + errors.substr(0, errors.find_last_not_of('\n') + 1));
    }
    return model;
}

}  // namespace

tinygltf::Model load_model(const std::filesystem::path& path, const ReadOptions& options) {
    return naming_file(path, [&] { return load_plain(decode_to_glb(path, options)); });
}

tinygltf::Model load_model(std::span<const std::uint8_t> bytes, const ReadOptions& options) {
    return load_plain(decode_to_glb(bytes, options));
}

}  // namespace cubewarp
