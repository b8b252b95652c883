// Compares each model in a folder with its result in another. One that fails does not stop the rest.
#pragma once

#include <functional>
#include <optional>
#include <span>

#include "encoder/pipeline/compare.hpp"

namespace cubewarp {

struct ComparedPair {
    ComparePaths paths;
    std::optional<Comparison> comparison;
    std::string refusal;  // If there is no comparison.

    bool passed() const { return comparison && comparison->failures.empty(); }
};

using CompareOne = std::function<Comparison(const ComparePaths&, const Workers&)>;

// Models are paired by their paths inside the folders, without the suffix, as a batch names them. A source without a
// result fails, and a result without a source is ignored. The report is an array.
std::vector<ComparedPair> compare_folders(const ComparePaths& folders, const CompareOne& compare,
                                          const Workers& workers);

std::string comparisons_text(std::span<const ComparedPair> pairs);

}  // namespace cubewarp
