// Reads the files that a model names, and only those that it is allowed to.
#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <string_view>

#include "decoder/gltf/document.hpp"

namespace cubewarp {

// Throws an Error that names no file.
Bytes read_file(const std::filesystem::path& path);

class Resources {
  public:
    // URIs start from `folder` and must stay inside `root`. If those are empty, only data URIs can be read.
    Resources(std::filesystem::path folder, const std::filesystem::path& root);

    // Nothing if there is no such local file. Throws for a file that is out of bounds or cannot be read.
    std::optional<ImageFile> read(std::string_view uri, const std::string& pointer);

    const std::map<std::filesystem::path, Bytes>& files() const { return files_; }

  private:
    std::filesystem::path folder_, root_;
    std::map<std::filesystem::path, Bytes> files_;
};

}  // namespace cubewarp
