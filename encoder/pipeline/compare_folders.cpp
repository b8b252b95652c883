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

std::vector<ComparedPair> pair_models(const ComparePaths& folders) {
    const auto name_in = [](const fs::path& folder, const fs::path& model) {
        return model.lexically_relative(folder).replace_extension();
    };
    std::map<fs::path, std::vector<fs::path>> results;
    for (const fs::path& model : models_in(folders.result, folders.source))
        results[name_in(folders.result, model)].push_back(model);

    std::vector<ComparedPair> pairs;
    for (const fs::path& source : models_in(folders.source, folders.result)) {
        ComparedPair& pair = pairs.emplace_back();
        pair.paths.source = source;
        if (const auto found = results.find(name_in(folders.source, source)); found != results.end()) {
            pair.paths.result = choose_result(found->second, source);
        } else {
            pair.refusal = source.string() + ": has no result in " + in_quotes(folders.result.string());
        }
    }
    if (pairs.empty()) throw Error("", holds_no_model, folders.source.string());
    return pairs;
}

void write_comparisons(std::span<const ComparedPair> pairs, const fs::path& path) {
    Json reports = Json::array();
    std::vector<fs::path> models;
    for (const ComparedPair& pair : pairs) {
        if (pair.comparison) {
            reports.push_back(pair.comparison->to_json());
        } else {
            reports.push_back({{"input", pair.paths.source.string()},
                               {"refusal", pair.refusal},
                               {"failures", Json::array({pair.refusal})}});
        }
        models.insert(models.end(), {resolved(pair.paths.source), resolved(pair.paths.result)});
    }
    Output output;
    output.add_text(path, dump_report(reports), models);
    write_files(output);
}

}  // namespace

std::vector<ComparedPair> compare_folders(const ComparePaths& folders, const CompareOne& compare,
                                          const Workers& workers) {
    if (!is_folder(folders.source) || !is_folder(folders.result))
        throw std::invalid_argument("the source and the result must be two files or two folders");
    std::vector<ComparedPair> pairs = pair_models(folders);
    const Workers each(pairs.size() > 1 ? 1 : 0);
    workers.run("comparing files", pairs.size(), [&](std::size_t i) {
        try {
            if (pairs[i].refusal.empty()) pairs[i].comparison = compare(pairs[i].paths, each);
        } catch (const Error& refusal) {
            pairs[i].refusal = refusal.what();
        }
    });
    if (!folders.report.empty()) write_comparisons(pairs, folders.report);
    return pairs;
}

std::string comparisons_text(std::span<const ComparedPair> pairs) {
    std::vector<std::vector<std::string>> rows{{"", "", "before", "after", "tracks", "frames", "pose"}};
    for (const ComparedPair& pair : pairs) {
        if (!pair.comparison) {
            rows.push_back({pair.paths.source.string(), pair.paths.result.empty() ? "missing" : "refused"});
            continue;
        }
        const Report& report = pair.comparison->report;
        rows.push_back({report.input, pair.passed() ? "passed" : "failed", with_commas(report.file_bytes.before),
                        with_commas(report.file_bytes.after), largest_text(report, Topic::tracks),
                        largest_text(report, Topic::frames), largest_text(report, Topic::pose)});
    }
    const auto passed = static_cast<std::size_t>(std::ranges::count_if(pairs, &ComparedPair::passed));
    rows.push_back({with_commas(passed) + " of " + with_commas(pairs.size()) + " passed"});
    return format_table(rows, "llrrrrr");
}

}  // namespace cubewarp
