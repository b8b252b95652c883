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
void refuse_clashes(std::span<BatchItem> batch, bool has_side_files) {
    const auto stem_of = [](const BatchItem& item) { return resolved(item.paths.output).replace_extension(); };
    std::map<fs::path, const BatchItem*> owners;
    std::map<fs::path, const BatchItem*> stems;
    for (const BatchItem& item : batch) owners.emplace(resolved(item.paths.input), &item);
    for (const BatchItem& item : batch) {
        owners.emplace(resolved(item.paths.output), &item);
        if (has_side_files) stems.emplace(stem_of(item), &item);
    }
    for (BatchItem& item : batch) {
        if (!item.refusal.empty()) continue;
        const BatchItem* owner = owners[resolved(item.paths.output)];
        for (fs::path stem = stem_of(item), last; owner == &item && stem != last;
             last = std::exchange(stem, without_side_tag(stem))) {
            if (const auto rival = stems.find(stem); rival != stems.end()) owner = rival->second;
        }
        if (owner == &item) continue;
        item.refusal = item.paths.input.string() + ": its output " + in_quotes(item.paths.output.string()) +
                       " clashes with " + in_quotes(owner->paths.input.string()) +
                       "; encode it by itself, under another name";
    }
}

std::vector<BatchItem> plan_batch(std::span<const fs::path> inputs, const fs::path& results, bool split_clips) {
    std::vector<BatchItem> batch;
    const auto add = [&](const fs::path& input, fs::path name) {
        name = batch_name(name);
        if (split_clips) name.replace_extension(".gltf");
        batch.push_back({{input, results / name, {}, true}, {}, {}});
    };
    for (const fs::path& input : inputs) {
        if (!is_folder(input)) {
            add(input, input.filename());
            continue;
        }
        const std::vector<fs::path> models = models_in(input, results);
        for (const fs::path& model : models) add(model, model.lexically_relative(input));
        if (models.empty()) batch.push_back({{input, {}}, {}, input.string() + ": " + holds_no_model});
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

std::string largest_text(const Report& report, Topic topic) {
    const Report::Measured error = report.error(topic);
    if (error.count == 0) return "";
    return significant(error.largest) + (info_of(topic).unit == Unit::degrees ? "°" : "");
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

std::vector<BatchItem> run_batch(std::span<const fs::path> inputs, const fs::path& folder, const BatchJob& job,
                                 Progress* progress) {
    std::error_code error;
    if (!is_folder(folder) && (is_model_name(folder) || fs::exists(folder, error))) {
        throw std::invalid_argument("with several inputs, the last path must be a folder, not " +
                                    in_quotes(folder.string()));
    }
    std::vector<BatchItem> batch = plan_batch(inputs, folder, job.split_clips);
    refuse_clashes(batch, job.has_side_files);
    const unsigned threads_for_each = batch.size() > 1 ? 1 : job.threads;
    Workers(job.threads, progress).run("encoding files", batch.size(), [&](std::size_t i) {
        try {
            if (batch[i].refusal.empty()) batch[i].report = job.rewrite(batch[i].paths, threads_for_each);
        } catch (const Error& refusal) {
            batch[i].refusal = refusal.what();
        } catch (const std::exception& failure) {
            batch[i].refusal = batch[i].paths.input.string() + ": " + failure.what();
        }
    });
    return batch;
}

std::string batch_text(std::span<const BatchItem> batch) {
    std::vector<std::vector<std::string>> rows{{"", "before", "after", "tracks", "frames", "pose", "left alone"}};
    Report::Sizes total;
    std::size_t encoded = 0;
    std::set<std::string> notes;
    for (const BatchItem& item : batch) {
        if (!item.report) {
            rows.push_back({item.paths.input.string(), "", "refused"});
            continue;
        }
        const Report& report = *item.report;
        std::size_t left_alone = 0;
        for (const Report::Skipped& skipped : report.left_alone) left_alone += skipped.count;
        rows.push_back({report.input, with_commas(report.file_bytes.before), with_commas(report.file_bytes.after),
                        largest_text(report, Topic::tracks), largest_text(report, Topic::frames),
                        largest_text(report, Topic::pose), left_alone > 0 ? with_commas(left_alone) : ""});
        total.before += report.file_bytes.before;
        total.after += report.file_bytes.after;
        ++encoded;
        notes.insert(report.notes.begin(), report.notes.end());
    }
    rows.push_back({with_commas(encoded) + " of " + with_commas(batch.size()) + " encoded", with_commas(total.before),
                    with_commas(total.after)});
    std::string text = format_table(rows, "lrrrrrr");
    for (const std::string& note : notes) text += "note: " + note + "\n";
    return text;
}

void write_batch_report(std::span<const BatchItem> batch, const fs::path& path) {
    Json reports = Json::array();
    std::vector<fs::path> models;
    for (const BatchItem& item : batch) {
        reports.push_back(item.report ? item.report->to_json()
                                      : Json{{"input", item.paths.input.string()}, {"refusal", item.refusal}});
        models.insert(models.end(), {resolved(item.paths.input), resolved(item.paths.output)});
    }
    Output output;
    output.add_text(path, dump_report(reports), models);
    write_files(output);
}

}  // namespace cubewarp
