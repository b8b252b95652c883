// Holds a file to the specification. Unlike reading, it goes on after a fault, to find the others.
#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include <cubewarp/read_options.hpp>

namespace cubewarp {

struct Finding {
    std::string_view code;  // Stable. docs/conformance.md lists them.
    std::string pointer, message;
    bool is_error = true;  // Or else a warning.
};

std::vector<Finding> validate(const std::filesystem::path& path, const ReadOptions& options = {});

}  // namespace cubewarp
