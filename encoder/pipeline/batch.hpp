// Encodes many files into a folder, several at a time. One that is refused does not stop the rest.
#pragma once

#include <filesystem>
#include <span>
#include <string>
#include <vector>

#include "encoder/pipeline/encode.hpp"
#include "encoder/pipeline/file_tasks.hpp"
#include "encoder/pipeline/pack.hpp"

namespace cubewarp {

// Whether these command-line paths are anything but one input file and one output file.
bool is_batch(std::span<const std::filesystem::path> paths);

// A .glb, .vrm or .vrma keeps its name, and anything else becomes a .glb.
std::filesystem::path batch_name(const std::filesystem::path& name);

struct BatchJob {
    bool split_clips = false;
    bool has_side_files = false;
    unsigned threads = 0;
    std::function<Report(const RewritePaths&, unsigned threads)> rewrite;
};

// Each throws std::invalid_argument for an option out of range.
BatchJob batch_job(const EncodeOptions& options);
BatchJob batch_job(const PackOptions& options);

// Folders are searched all the way down, and their layout is kept. Every output has its batch_name(), or with
// split_clips is a .gltf. Each holds its own images, since two models may use one name for different ones.
std::vector<FileTask> plan_batch(std::span<const std::filesystem::path> inputs, const std::filesystem::path& folder,
                                 const BatchJob& job);

// A refusal is an outcome, and is not thrown.
FileOutcome rewrite_task(const FileTask& task, const BatchJob& job, unsigned threads);

std::string batch_text(std::span<const FileOutcome> outcomes);

}  // namespace cubewarp
