#include <cubewarp/decoder.hpp>

#include "decoder/gltf/assemble.hpp"
#include "decoder/gltf/read.hpp"

namespace cubewarp {
namespace {

std::vector<std::uint8_t> plain_glb(Document document) {
    for (std::size_t i = 0; i < document.views.size(); ++i) {
        if (document.views[i].readable()) continue;
        throw Error(pointer_to("bufferViews", i), document.views[i].compression.empty()
                                                      ? "its data is held by an unknown extension"
                                                      : "KHR_meshopt_compression needs a build with meshoptimizer 1.0");
    }
    expand_views(document);
    embed_images(document);
    const Assembly assembly = assemble(document);
    return make_glb(document, assembly.binary).flatten();
}

}  // namespace

std::vector<std::uint8_t> decode_to_glb(const std::filesystem::path& path, const ReadOptions& options) {
    return naming_file(path, [&] { return plain_glb(read_document(path, options)); });
}

std::vector<std::uint8_t> decode_to_glb(std::span<const std::uint8_t> bytes, const ReadOptions& options) {
    return plain_glb(read_document(Bytes(bytes, nullptr), options));
}

}  // namespace cubewarp
