// The command compare.
#include <memory>

#include <CLI/CLI.hpp>

#include "cli/batches.hpp"
#include "cli/commands.hpp"
#include "cli/progress_bar.hpp"
#include "encoder/files/folders.hpp"
#include "encoder/pipeline/compare.hpp"
#include "encoder/pipeline/compare_folders.hpp"
#include "encoder/report/report_text.hpp"
#include "encoder/support/tolerance.hpp"

namespace cubewarp::cli {
namespace {

struct CompareArguments {
    ComparePaths paths;
    ReadOptions options;
    Limits limits;
};

void print_findings(const Comparison& comparison) {
    print_warnings(comparison.report.output, comparison.report.warnings);
    for (const std::string& failure : comparison.failures) print_error(comparison.report.output + ": " + failure);
}

void compare_many(const ComparePaths& folders, const CompareOne& compare_one) {
    const auto run = [&](const FileTask& task, unsigned threads) { return compare_task(task, compare_one, threads); };
    run_batch({"comparing files", pair_models(folders), 0, run}, comparisons_text, folders.report);
}

void compare(const CompareArguments& arguments) {
    const CompareOne compare_one = [&](const ComparePaths& paths, const Workers& workers) {
        return compare_files(paths, arguments.options, arguments.limits, workers);
    };
    if (is_folder(arguments.paths.source) || is_folder(arguments.paths.result))
        return compare_many(arguments.paths, compare_one);
    const Comparison comparison = [&] {
        ProgressBar bar;
        return compare_one(arguments.paths, Workers(0, bar.progress()));
    }();
    print(report_text(comparison.report));
    print_findings(comparison);
    if (!comparison.failures.empty()) throw Failed();
}

}  // namespace

void add_compare(CLI::App& app) {
    const auto arguments = std::make_shared<CompareArguments>();
    Limits& limits = arguments->limits;
    CLI::App& command =
        *app.add_subcommand("compare", "Measure a result against its source, and fail beyond given limits");
    command.add_option("source", arguments->paths.source, "The original model, or a folder of them")
        ->type_name("")
        ->required();
    command.add_option("result", arguments->paths.result, "An encoded or plain version of it, or a folder of them")
        ->type_name("")
        ->required();
    command.add_option("--rotation-error", limits.rotation.value, "Limit at keys; 1.5 times this between them")
        ->type_name("DEG");
    command.add_option("--frame-error", limits.frame.value, "Limit for normals and tangents")->type_name("DEG");
    const auto add_limit = [&](const char* name, Limit& limit, const char* help) {
        return add_distance(
            command, name, [&limit](Tolerance given) { limit = Limit::of(given); }, help);
    };
    add_limit("--tolerance", limits.surface,
              "Limit for all that is drawn, with each file posed by its own meshes, such as 1mm or 0.05%");
    auto* pose =
        add_limit("--pose-error", limits.pose, "Limit for joints and the source's vertices on the result's skeleton");
    add_distance(
        command, "--min-reach", [&limits](Tolerance given) { limits.min_reach = given; },
        "Hold it this far from bare joints too, and on the rest pose, as encode does")
        ->needs(pose);
    add_limit("--translation-error", limits.translation,
              "Limit for how far each translation or scale track moves anything");
    add_limit("--vertex-error", limits.vertex, "Limit for a flipbook's vertices, such as 2mm or 1%");
    command.add_option("--normal-error", limits.normal.value, "Limit for its morphed normals")->type_name("DEG");
    add_read_options(command, arguments->options);
    command.add_option("--report", arguments->paths.report, "Write the report as JSON")->type_name("FILE");
    command.footer(
        "Examples:\n  cubewarp compare fox.glb optimised.glb --tolerance 0.05%\n  cubewarp compare fox.glb small.glb "
        "--rotation-error 0.05 --pose-error 2mm");
    command.callback([arguments] { compare(*arguments); });
}

}  // namespace cubewarp::cli
