// Turns a glTF file that uses CUBEWARP_rotation_compression or meshopt compression into a plain, self-contained GLB,
// which any glTF library can load from memory.
//
// Both functions take .glb, .gltf, .vrm and .vrma, are safe on untrusted files, and throw cubewarp::Error.
#pragma once

#include <cstdint>
#include <filesystem>
#include <span>
#include <vector>

#include <cubewarp/error.hpp>
#include <cubewarp/read_options.hpp>

namespace cubewarp {

std::vector<std::uint8_t> decode_to_glb(const std::filesystem::path& path, const ReadOptions& options = {});
std::vector<std::uint8_t> decode_to_glb(std::span<const std::uint8_t> bytes, const ReadOptions& options = {});

}  // namespace cubewarp
