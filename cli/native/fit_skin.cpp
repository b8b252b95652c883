// The command fit-skin.
#include "encoder/skin/fit_skin.hpp"

#include <memory>

#include <CLI/CLI.hpp>

#include "cli/commands.hpp"
#include "cli/progress_bar.hpp"
#include "encoder/report/report_text.hpp"

namespace cubewarp::cli {
namespace {

struct FitSkinArguments {
    std::filesystem::path input, output, report;
    std::string tolerance;
    skin::SkinOptions options;
};

void fit_skin(FitSkinArguments& arguments) {
    arguments.options.tolerance = parse_tolerance(arguments.tolerance, "--vertex-error");
    if (const double value = arguments.options.tolerance.value; !(value > 0 && std::isfinite(value)))
        throw std::invalid_argument("--vertex-error must be above 0");
    const Report report = [&] {
        ProgressBar bar;
        return skin::fit_skin_file(arguments.input, arguments.output, arguments.report, arguments.options,
                                   bar.progress());
    }();
    print(report_text(report));
    print_warnings(report.input, report.warnings);
}

}  // namespace

void add_fit_skin(CLI::App& app) {
    const auto arguments = std::make_shared<FitSkinArguments>();
    skin::SkinOptions& options = arguments->options;
    CLI::App& command = *app.add_subcommand("fit-skin", "Turn a flipbook of morph targets into a small, ordinary skin");
    command.add_option("in", arguments->input, "A .glb, .gltf, .vrm or .vrma file")->type_name("")->required();
    command.add_option("out", arguments->output, "The .glb, .gltf, .vrm or .vrma to write")->type_name("")->required();
    command
        .add_option("--vertex-error", arguments->tolerance,
                    "How far a vertex may stray, such as 0.002, 2mm, or 1% of the first frame's diagonal")
        ->type_name("DIST")
        ->required();
    command
        .add_option("--normal-error", options.normal_error_degrees, "How far a normal may turn at a frame [any way]")
        ->type_name("DEG");
    command.add_option("--max-joints", options.max_joints, "The most joints for a flipbook [256]")->type_name("N");
    command.add_flag("--meshopt", options.meshopt, "Compress all other data without loss, as EXT_meshopt_compression");
    add_read_options(command, options.read);
    command.add_option("--report", arguments->report, "Write the report as JSON")->type_name("FILE");
    command.add_option("--threads", options.threads, "Threads to use; the output is the same [one for each core]")
        ->type_name("N");
    command.footer(
        "Examples:\n"
        "  cubewarp fit-skin flag.glb small.glb --vertex-error 1%\n"
        "  cubewarp fit-skin cape.glb small.glb --vertex-error 5mm --max-joints 64 --meshopt\n"
        "  cubewarp decode small.glb for-any-engine.glb");
    command.callback([arguments] { fit_skin(*arguments); });
}

}  // namespace cubewarp::cli
