// One file's share of a batch, and what came of it. Both are plain data, so that a task can run on a thread that shares
// no memory with the others, as in Node.
#pragma once

#include <filesystem>
#include <span>
#include <string>
#include <vector>

#include "encoder/report/report.hpp"

namespace cubewarp {

struct FileTask {
    std::string input, output;  // For a comparison, the source and the result.
    std::string refusal = {};   // If it is known already that it cannot be done.
};

struct FileOutcome {
    bool passed = false;
    std::vector<std::string> row = {};       // Of the summary table.
    std::vector<std::string> messages = {};  // Its warnings and failures, each with its file's name.
    std::vector<std::string> notes = {};
    Report::Sizes file_bytes = {};
    Json report = {};
};

// With all but its row.
FileOutcome outcome_of(const Report& report, const std::string& warned_file);
FileOutcome refused_outcome(const FileTask& task, const std::string& refusal);

// A cell of a summary table. It is empty where nothing was measured.
std::string largest_text(const Report& report, Topic topic);

// As one JSON array, which may replace none of the tasks' models.
void write_outcomes(std::span<const FileTask> tasks, std::span<const FileOutcome> outcomes,
                    const std::filesystem::path& path);

}  // namespace cubewarp
