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

struct Limits {
    static constexpr double unlimited = std::numeric_limits<double>::infinity();

    double rotation_degrees = unlimited, frame_degrees = unlimited, pose_distance = unlimited;
    double vertex_distance = unlimited, vertex_percent = unlimited, normal_degrees = unlimited;  // For flipbooks.

    double vertex_bound(double diagonal) const {
        return vertex_percent < unlimited ? std::min(vertex_distance, vertex_percent * diagonal / 100)
                                          : vertex_distance;
    }
};

// One sentence for each limit that the report breaks. A sign flip breaks the limit of the data that it is in.
std::vector<std::string> broken_limits(const Report& report, const Limits& limits);

struct ComparePaths {
    std::filesystem::path source, result;
    std::filesystem::path report = {};  // Written if it is not empty.
};

struct Comparison {
    Report report;
    std::vector<std::string> failures;
};

// What cannot be compared fails the limits that would have covered it.
Comparison compare_files(const ComparePaths& paths, const ReadOptions& options, const Limits& limits,
                         const Workers& workers);

}  // namespace cubewarp
