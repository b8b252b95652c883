// The public decode_to_glb(): read a document, and write it again with every view plain.
#include <cubewarp/decoder.hpp>

#include "decoder/gltf/assemble.hpp"
#include "decoder/gltf/read.hpp"

namespace cubewarp {

std::vector<std::uint8_t> decode_to_glb(const std::filesystem::path& path, const ReadOptions& options) {
    return naming_file(path, [&] { return plain_glb(read_document(path, options)); });
}

std::vector<std::uint8_t> decode_to_glb(std::span<const std::uint8_t> bytes, const ReadOptions& options) {
    return plain_glb(read_document(Bytes(bytes, nullptr), options));
}

}  // namespace cubewarp
