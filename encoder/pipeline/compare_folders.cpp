#include "encoder/pipeline/compare_folders.hpp"

#include <algorithm>
#include <map>
#include <stdexcept>

#include "encoder/files/folders.hpp"
#include "encoder/files/save.hpp"
#include "encoder/pipeline/batch.hpp"
#include "encoder/support/table.hpp"

namespace cubewarp {
namespace {

namespace fs = std::filesystem;

// Of several results with one name, such as a.vrm and a.vrma, it is the one that a batch would have written.
fs::path choose_result(const std::vector<fs::path>& results, const fs::path& source) {
    for (const std::string& suffix : {extension_of(batch_name(source)), extension_of(source)}) {
        if (const auto found = std::ranges::find(results, suffix, extension_of); found != results.end()) return *found;
    }
    return results.front();
}

}  // namespace

std::vector<FileTask> pair_models(const ComparePaths& folders) {
    if (!is_folder(folders.source) || !is_folder(folders.result))
        throw std::invalid_argument("the source and the result must be two files or two folders");
    const auto name_in = [](const fs::path& folder, const fs::path& model) {
        return model.lexically_relative(folder).replace_extension();
    };
    std::map<fs::path, std::vector<fs::path>> results;
    for (const fs::path& model : models_in(folders.result, folders.source))
        results[name_in(folders.result, model)].push_back(model);

    std::vector<FileTask> pairs;
    for (const fs::path& source : models_in(folders.source, folders.result)) {
        FileTask& pair = pairs.emplace_back();
        pair.input = source.string();
        if (const auto found = results.find(name_in(folders.source, source)); found != results.end()) {
            pair.output = choose_result(found->second, source).string();
        } else {
            pair.refusal = source.string() + ": has no result in " + in_quotes(folders.result.string());
        }
    }
    if (pairs.empty()) throw Error("", holds_no_model, folders.source.string());
    return pairs;
}

FileOutcome compare_task(const FileTask& task, const CompareOne& compare, unsigned threads) {
    const auto refused = [&](const std::string& refusal) {
        FileOutcome outcome = refused_outcome(task, refusal);
        outcome.row = {task.input, task.output.empty() ? "missing" : "refused"};
        outcome.report["failures"] = Json::array({refusal});
        return outcome;
    };
    if (!task.refusal.empty()) return refused(task.refusal);
    try {
        const Comparison comparison = compare({task.input, task.output}, Workers(threads));
        const Report& report = comparison.report;
        FileOutcome outcome = outcome_of(report, report.output);
        outcome.passed = comparison.failures.empty();
        outcome.report = comparison.to_json();
        for (const std::string& failure : comparison.failures)
            outcome.messages.push_back(report.output + ": " + failure);
        outcome.row = {report.input,
                       outcome.passed ? "passed" : "failed",
                       with_commas(report.file_bytes.before),
                       with_commas(report.file_bytes.after),
                       largest_text(report, Topic::tracks),
                       largest_text(report, Topic::frames),
                       largest_text(report, Topic::pose)};
        return outcome;
    } catch (const Error& refusal) {
        return refused(refusal.what());
    }
}

std::string comparisons_text(std::span<const FileOutcome> outcomes) {
    std::vector<std::vector<std::string>> rows{{"", "", "before", "after", "tracks", "frames", "pose"}};
    for (const FileOutcome& outcome : outcomes) rows.push_back(outcome.row);
    const auto passed = static_cast<std::size_t>(std::ranges::count_if(outcomes, &FileOutcome::passed));
    rows.push_back({with_commas(passed) + " of " + with_commas(outcomes.size()) + " passed"});
    return format_table(rows, "llrrrrr");
}

}  // namespace cubewarp
