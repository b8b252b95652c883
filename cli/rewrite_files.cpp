#include "cli/rewrite_files.hpp"

#include "cli/batches.hpp"
#include "cli/progress_bar.hpp"
#include "encoder/report/report_text.hpp"

namespace cubewarp::cli {
namespace {

void rewrite_many(const RewriteArguments& arguments, const BatchJob& job) {
    const std::span inputs = std::span(arguments.paths).first(arguments.paths.size() - 1);
    const auto run = [&](const FileTask& task, unsigned threads) { return rewrite_task(task, job, threads); };
    run_batch({"encoding files", plan_batch(inputs, arguments.paths.back(), job), job.threads, run}, batch_text,
              arguments.report);
}

}  // namespace

void add_paths(CLI::App& command, RewriteArguments& arguments) {
    command
        .add_option("paths", arguments.paths,
                    "IN OUT (.glb, .gltf, .vrm or .vrma), or files and folders and then an output folder")
        ->type_name("")
        ->required()
        ->expected(2, -1);
}

void add_split_clips(CLI::App& command, bool& split_clips) {
    command.add_flag("--split-clips", split_clips,
                     "Write a .gltf with a .bin for each clip, so that a loader can fetch clips on demand");
}

void add_report_and_threads(CLI::App& command, RewriteArguments& arguments, unsigned& threads) {
    command.add_option("--report", arguments.report, "Write the report as JSON")->type_name("FILE");
    command.add_option("--threads", threads, "Threads to use; the output is the same [one for each core]")
        ->type_name("N");
}

CLI::Option* add_distance_or_percent(CLI::App& command, const std::string& name, std::optional<double>& distance,
                                     double& percent, const std::string& help) {
    const auto take = [&distance, &percent](Tolerance given) { given.put_into(distance, percent); };
    return add_distance(command, name, take, help);
}

CLI::Option* add_min_reach(CLI::App& command, std::optional<double>& distance, double& percent) {
    return add_distance_or_percent(command, "--min-reach", distance, percent,
                                   "How far from a joint with no vertices that holds [10% of its skeleton]");
}

void rewrite_files(const RewriteArguments& arguments, const std::function<Report(const RewritePaths&, Progress*)>& one,
                   const BatchJob& many) {
    if (is_batch(arguments.paths)) return rewrite_many(arguments, many);
    const Report report = [&] {
        ProgressBar bar;
        RewritePaths paths{arguments.paths[0], arguments.paths[1], arguments.report};
        paths.exits_after = true;
        return one(paths, bar.progress());
    }();
    print(report_text(report));
    print_warnings(report.input, report.warnings);
}

}  // namespace cubewarp::cli
