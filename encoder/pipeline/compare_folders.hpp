// Compares each model in a folder with its result in another. One that fails does not stop the rest.
#pragma once

#include <functional>
#include <span>

#include "encoder/pipeline/compare.hpp"
#include "encoder/pipeline/file_tasks.hpp"

namespace cubewarp {

using CompareOne = std::function<Comparison(const ComparePaths&, const Workers&)>;

// Models are paired by their paths inside the folders, without the suffix, as a batch names them. A source without a
// result fails, and a result without a source is ignored.
std::vector<FileTask> pair_models(const ComparePaths& folders);

// A refusal is an outcome, and is not thrown.
FileOutcome compare_task(const FileTask& task, const CompareOne& compare, unsigned threads);

std::string comparisons_text(std::span<const FileOutcome> outcomes);

}  // namespace cubewarp
