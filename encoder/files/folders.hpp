// Finds the models in a folder.
#pragma once

#include <filesystem>
#include <vector>

namespace cubewarp {

bool is_folder(const std::filesystem::path& path);

// All the way down and in order, without hidden files. `results` is left out too: an output folder inside the input's
// holds the last run's results, which are not input.
std::vector<std::filesystem::path> models_in(const std::filesystem::path& folder,
                                             const std::filesystem::path& results = {});

// Why a folder without any is refused.
constexpr const char* holds_no_model = "holds no .glb, .gltf, .vrm or .vrma file";

}  // namespace cubewarp
