// Measures one file against another, and holds it to limits.
#pragma once

#include <algorithm>
#include <filesystem>
#include <limits>
#include <string>
#include <vector>

#include <cubewarp/read_options.hpp>

#include "encoder/report/report.hpp"

namespace cubewarp {

struct ComparePaths {
    std::filesystem::path source, result;
    std::filesystem::path report = {};  // Written if it is not empty.
};

struct Comparison {
    Report report;
    std::vector<std::string> failures;

    Json to_json() const;
};

// What cannot be compared fails the limits that would have covered it.
Comparison compare_files(const ComparePaths& paths, const ReadOptions& options, const Limits& limits,
                         const Workers& workers);

}  // namespace cubewarp
