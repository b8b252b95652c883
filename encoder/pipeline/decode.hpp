// `decode`: a model with every view plain.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include <cubewarp/read_options.hpp>

namespace cubewarp {

// Returns the warnings.
std::vector<std::string> decode_paths(const std::filesystem::path& input, const std::filesystem::path& output,
                                      const ReadOptions& options);

}  // namespace cubewarp
