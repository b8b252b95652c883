// Reads a model, changes it, and writes it whole or not at all.
#pragma once

#include <filesystem>
#include <functional>
#include <string>
#include <vector>

#include "decoder/gltf/read.hpp"

namespace cubewarp {

// A model that stays encoded keeps its fallback and its split clips. Returns the warnings.
std::vector<std::string> edit_file(const std::filesystem::path& input, const std::filesystem::path& output,
                                   const ReadOptions& options, const std::function<void(Document&)>& edit);

}  // namespace cubewarp
