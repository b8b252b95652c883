// The command pack.
#include "encoder/pipeline/pack.hpp"

#include "cli/rewrite_files.hpp"

namespace cubewarp::cli {
namespace {

struct PackArguments {
    RewriteArguments files;
    PackOptions options;
};

}  // namespace

void add_pack(CLI::App& app) {
    const auto arguments = std::make_shared<PackArguments>();
    PackOptions& options = arguments->options;
    CLI::App& command = *app.add_subcommand("pack", "Make the smallest file that looks the same");
    add_paths(command, arguments->files);
    add_distance_or_percent(command, "--tolerance", options.tolerance_distance, options.tolerance_percent,
                            "How far a joint or vertex may stray [0.05% of each character or moving part]");
    add_min_reach(command, options.min_reach_distance, options.min_reach_percent);
    add_distance_or_percent(command, "--position-error", options.position_error_distance,
                            options.position_error_percent,
                            "The most that positions may take of it [0.005% of each mesh]");
    command.add_option("--normal-error", options.normal_error_degrees, "Largest error of a normal or tangent [1.2]")
        ->type_name("DEG");
    command.add_option("--uv-error", options.uv_error, "Largest error of a texture coordinate [1/8192]")
        ->type_name("N");
    command.add_flag("--keep-vertex-order", options.keep_vertex_order, "For programs that address vertices by index");
    add_split_clips(command, options.split_clips);
    add_read_options(command, options.read);
    add_report_and_threads(command, arguments->files, options.threads);
    command.footer(

        "Examples:\n"
        "  cubewarp pack knight.glb small.glb\n"
        "  cubewarp pack knight.glb web/knight.gltf --tolerance 2mm --split-clips\n"
        "  cubewarp pack models/ packed/ --report summary.json");
    command.callback([arguments] {
        const auto pack = [&](const RewritePaths& paths, Progress* progress) {
            return pack_paths(paths, arguments->options, progress);
        };
        rewrite_files(arguments->files, pack, batch_job(arguments->options));
    });
}

}  // namespace cubewarp::cli
