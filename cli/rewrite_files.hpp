// What pack and encode share: one file or a batch, and the options that go with that.
#pragma once

#include <filesystem>
#include <functional>
#include <optional>
#include <vector>

#include "cli/commands.hpp"
#include "encoder/pipeline/batch.hpp"

namespace cubewarp::cli {

struct RewriteArguments {
    std::vector<std::filesystem::path> paths;
    std::filesystem::path report;
};

void add_paths(CLI::App& command, RewriteArguments& arguments);
void add_split_clips(CLI::App& command, bool& split_clips);
void add_report_and_threads(CLI::App& command, RewriteArguments& arguments, unsigned& threads);

// A distance replaces the percentage.
CLI::Option* add_distance_or_percent(CLI::App& command, const std::string& name, std::optional<double>& distance,
                                     double& percent, const std::string& help);
CLI::Option* add_min_reach(CLI::App& command, std::optional<double>& distance, double& percent);

// Does the work, and prints its report.
void rewrite_files(const RewriteArguments& arguments, const std::function<Report(const RewritePaths&, Progress*)>& one,
                   const BatchJob& many);

}  // namespace cubewarp::cli
