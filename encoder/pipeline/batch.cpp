#include "encoder/pipeline/batch.hpp"

#include <algorithm>
#include <map>
#include <set>
#include <stdexcept>
#include <utility>

#include "encoder/files/folders.hpp"
#include "encoder/files/save.hpp"
#include "encoder/files/side_names.hpp"
#include "encoder/support/table.hpp"

namespace cubewarp {
namespace {

namespace fs = std::filesystem;

// No output may land on another file's input or output. Files are encoded side by side, so they cannot see each
// other's side files either, and those go by the name without its extension.
void refuse_clashes(std::span<FileTask> batch, bool has_side_files) {
    const auto stem_of = [](const FileTask& item) { return resolved(item.output).replace_extension(); };
    std::map<fs::path, const FileTask*> owners;
    std::map<fs::path, const FileTask*> stems;
    for (const FileTask& item : batch) owners.emplace(resolved(item.input), &item);
    for (const FileTask& item : batch) {
        owners.emplace(resolved(item.output), &item);
        if (has_side_files) stems.emplace(stem_of(item), &item);
    }
    for (FileTask& item : batch) {
        if (!item.refusal.empty()) continue;
        const FileTask* owner = owners[resolved(item.output)];
        for (fs::path stem = stem_of(item), last; owner == &item && stem != last;
             last = std::exchange(stem, without_side_tag(stem))) {
            if (const auto rival = stems.find(stem); rival != stems.end()) owner = rival->second;
        }
        if (owner == &item) continue;
        item.refusal = item.input + ": its output " + in_quotes(item.output) + " clashes with " +
                       in_quotes(owner->input) + "; encode it by itself, under another name";
    }
}

std::vector<FileTask> name_outputs(std::span<const fs::path> inputs, const fs::path& results, bool split_clips) {
    std::vector<FileTask> batch;
    const auto add = [&](const fs::path& input, fs::path name) {
        name = batch_name(name);
        if (split_clips) name.replace_extension(".gltf");
        batch.push_back({input.string(), (results / name).string()});
    };
    for (const fs::path& input : inputs) {
        if (!is_folder(input)) {
            add(input, input.filename());
            continue;
        }
        const std::vector<fs::path> models = models_in(input, results);
        for (const fs::path& model : models) add(model, model.lexically_relative(input));
        if (models.empty()) batch.push_back({input.string(), "", input.string() + ": " + holds_no_model});
    }
    return batch;
}

template <class Options>
Options with_threads(Options options, unsigned threads) {
    options.threads = threads;
    return options;
}

}  // namespace

fs::path batch_name(const fs::path& name) {
    const bool is_binary = is_model_name(name) && extension_of(name) != ".gltf";
    return is_binary ? name : fs::path(name).replace_extension(".glb");
}

bool is_batch(std::span<const fs::path> paths) {
    return paths.size() > 2 || is_folder(paths.front()) || is_folder(paths.back()) || !paths.back().has_filename();
}

BatchJob batch_job(const EncodeOptions& options) {
    check_options(options);
    return {options.split_clips, options.split_clips || options.fallback, options.threads,
            [options](const RewritePaths& paths, unsigned threads) {
                return encode_paths(paths, with_threads(options, threads));
            }};
}

BatchJob batch_job(const PackOptions& options) {
    check_options(options);
    return {options.split_clips, options.split_clips, options.threads,
            [options](const RewritePaths& paths, unsigned threads) {
                return pack_paths(paths, with_threads(options, threads));
            }};
}

std::vector<FileTask> plan_batch(std::span<const fs::path> inputs, const fs::path& folder, const BatchJob& job) {
    std::error_code error;
    if (!is_folder(folder) && (is_model_name(folder) || fs::exists(folder, error))) {
        throw std::invalid_argument("with several inputs, the last path must be a folder, not " +
                                    in_quotes(folder.string()));
    }
    std::vector<FileTask> batch = name_outputs(inputs, folder, job.split_clips);
    refuse_clashes(batch, job.has_side_files);
    return batch;
}

FileOutcome rewrite_task(const FileTask& task, const BatchJob& job, unsigned threads) {
    const auto refused = [&](const std::string& refusal) {
        FileOutcome outcome = refused_outcome(task, refusal);
        outcome.row = {task.input, "", "refused"};
        return outcome;
    };
    if (!task.refusal.empty()) return refused(task.refusal);
    try {
        const Report report = job.rewrite({.input = task.input, .output = task.output, .embed_images = true}, threads);
        std::size_t left_alone = 0;
        for (const Report::Skipped& skipped : report.left_alone) left_alone += skipped.count;
        FileOutcome outcome = outcome_of(report, report.input);
        outcome.row = {report.input,
                       with_commas(report.file_bytes.before),
                       with_commas(report.file_bytes.after),
                       largest_text(report, Topic::tracks),
                       largest_text(report, Topic::frames),
                       largest_text(report, Topic::pose),
                       left_alone > 0 ? with_commas(left_alone) : ""};
        return outcome;
    } catch (const Error& refusal) {
        return refused(refusal.what());
    } catch (const std::exception& failure) {
        return refused(task.input + ": " + failure.what());
    }
}

std::string batch_text(std::span<const FileOutcome> outcomes) {
    std::vector<std::vector<std::string>> rows{{"", "before", "after", "tracks", "frames", "pose", "left alone"}};
    Report::Sizes total;
    std::size_t encoded = 0;
    std::set<std::string> notes;
    for (const FileOutcome& outcome : outcomes) {
        rows.push_back(outcome.row);
        total.before += outcome.file_bytes.before;
        total.after += outcome.file_bytes.after;
        encoded += outcome.passed ? 1 : 0;
        notes.insert(outcome.notes.begin(), outcome.notes.end());
    }
    rows.push_back({with_commas(encoded) + " of " + with_commas(outcomes.size()) + " encoded",
                    with_commas(total.before), with_commas(total.after)});
    std::string text = format_table(rows, "lrrrrrr");
    for (const std::string& note : notes) text += "note: " + note + "\n";
    return text;
}

}  // namespace cubewarp
