// The outermost layer of a file: a GLB's chunks, or a .gltf's text.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "decoder/gltf/bytes.hpp"

namespace cubewarp {

constexpr std::uint32_t glb_magic = 0x46546C67;       // "glTF"
constexpr std::uint32_t glb_json_chunk = 0x4E4F534A;  // "JSON"
constexpr std::uint32_t glb_bin_chunk = 0x004E4942;   // "BIN\0"

constexpr std::uint32_t glb_version = 2;

constexpr std::size_t glb_header_size = 12;       // The magic, the version and the file's length.
constexpr std::size_t glb_chunk_header_size = 8;  // The chunk's length and its type.

struct Chunk {
    std::uint32_t type = 0;
    Bytes data;
};

struct Container {
    Bytes json;
    std::optional<Bytes> binary;
    std::vector<Chunk> extra_chunks;
};

// Goes by the contents, never by the file's name.
Container open_container(const Bytes& file);

}  // namespace cubewarp
