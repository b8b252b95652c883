// Splits a GLB into its chunks. A file that is not glTF at all is named for what it looks like, with what to do about
// it.
#include "decoder/gltf/container.hpp"

#include <algorithm>
#include <array>
#include <cassert>
#include <cstring>
#include <string>
#include <string_view>
#include <utility>

#include <cubewarp/error.hpp>

namespace cubewarp {
namespace {

std::uint32_t word_at(const Bytes& file, std::size_t offset) {
    assert(offset + sizeof(std::uint32_t) <= file.size());
    std::uint32_t word = 0;
    std::memcpy(&word, file.data() + offset, sizeof word);
    return word;
}

// Exporters miscount a header or some padding. A file that lacks more than this was cut short.
constexpr std::size_t most_missing_bytes = glb_header_size + glb_chunk_header_size;

Container open_glb(const Bytes& file) {
    if (file.size() < glb_header_size) throw Error("", "the file is shorter than a GLB header");
    if (const std::uint32_t version = word_at(file, 4); version != glb_version) {
        throw Error("", "glTF " + std::to_string(version) + ".0 is not supported; convert the file to glTF 2.0");
    }
    const std::size_t length = word_at(file, 8);
    if (length > file.size() + most_missing_bytes) {
        throw Error("", "the file is shorter than its header says (" + std::to_string(file.size()) + " of " +
                            std::to_string(length) + " bytes); it may be an unfinished download");
    }

    std::vector<Chunk> chunks;
    for (std::size_t at = glb_header_size; at + glb_chunk_header_size <= std::min(length, file.size());) {
        const std::size_t stated = word_at(file, at);
        const std::size_t size = std::min(stated, file.size() - at - glb_chunk_header_size);
        // Views are checked against the bytes that BIN really has. Any other chunk may lack only its padding.
        if (stated - size > (word_at(file, at + 4) == glb_bin_chunk ? most_missing_bytes : 3)) {
            throw Error("", "GLB chunk " + std::to_string(chunks.size()) + " runs past the end of the file");
        }
        chunks.push_back({word_at(file, at + 4), file.slice(at + glb_chunk_header_size, size)});
        at += glb_chunk_header_size + size;
    }
    if (chunks.empty() || chunks[0].type != glb_json_chunk) throw Error("", "the GLB does not start with a JSON chunk");

    Container container{chunks[0].data, {}, {}};
    if (chunks.size() > 1 && chunks[1].type == glb_bin_chunk) container.binary = chunks[1].data;
    container.extra_chunks.assign(chunks.begin() + (container.binary ? 2 : 1), chunks.end());
    return container;
}

// What people most often pass by mistake.
constexpr std::array<std::pair<std::string_view, std::string_view>, 9> other_formats{{
    {"version ", "it looks like a Git LFS pointer; fetch the model with `git lfs pull`"},
    {"<", "it looks like HTML or XML"},
    {"PK", "it looks like a zip archive; unpack it first"},
    {"\x1F\x8B", "it looks like a gzip archive; unpack it first"},
    {"\x89PNG", "it looks like a PNG image"},
    {"\xFF\xD8\xFF", "it looks like a JPEG image"},
    {"Kaydara FBX", "it looks like FBX; export it as glTF first"},
    {"\xFF\xFE", "it looks like UTF-16 text; save it as UTF-8"},
    {"\xFE\xFF", "it looks like UTF-16 text; save it as UTF-8"},
}};

}  // namespace

Container open_container(const Bytes& file) {
    if (file.empty()) throw Error("", "the file is empty");
    if (file.size() >= 4 && word_at(file, 0) == glb_magic) return open_glb(file);

    const std::string_view contents(reinterpret_cast<const char*>(file.data()), file.size());
    // White space, and the bytes of UTF-8's byte order mark.
    const std::size_t first = contents.find_first_not_of(" \t\r\n\xEF\xBB\xBF");
    if (first != std::string_view::npos && contents[first] == '{') return {file, {}, {}};
    for (const auto& [start, advice] : other_formats) {
        if (contents.starts_with(start)) throw Error("", "not glTF: " + std::string(advice));
    }
    throw Error("", "not glTF: the file starts with neither a GLB header nor a JSON object");
}

}  // namespace cubewarp
