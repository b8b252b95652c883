// Runs the tasks of a batch side by side, and says how they went.
#pragma once

#include <functional>

#include "encoder/pipeline/file_tasks.hpp"

namespace cubewarp::cli {

struct Batch {
    const char* stage;  // For the progress bar.
    std::vector<FileTask> tasks;
    unsigned threads;  // 0 is one for each core.
    std::function<FileOutcome(const FileTask&, unsigned threads)> run;
};

// In the order of the tasks. The native program and the one for Node each have their own.
std::vector<FileOutcome> run_side_by_side(const Batch& batch);

// Prints the summary and the messages, and writes the report if it has a path. Throws Failed unless all passed.
void run_batch(const Batch& batch, std::string (*summary)(std::span<const FileOutcome>),
               const std::filesystem::path& report);

}  // namespace cubewarp::cli
