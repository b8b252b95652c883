// Loads plain or encoded glTF as an ordinary tinygltf::Model, with every compressed view already expanded.
//
// Both functions take .glb, .gltf, .vrm and .vrma, check the file before tinygltf sees it, and throw cubewarp::Error.
// An image that is missing, or that tinygltf cannot decode, has no pixels; its bufferView or URI is still there.
#pragma once

#include <cstdint>
#include <filesystem>
#include <span>

#include <tiny_gltf.h>

#include <cubewarp/error.hpp>
#include <cubewarp/read_options.hpp>

namespace cubewarp {

tinygltf::Model load_model(const std::filesystem::path& path, const ReadOptions& options = {});
tinygltf::Model load_model(std::span<const std::uint8_t> bytes, const ReadOptions& options = {});

}  // namespace cubewarp
