// The command encode.
#include "encoder/pipeline/encode.hpp"

#include <memory>

#include <CLI/CLI.hpp>

#include "cli/commands.hpp"
#include "cli/rewrite_files.hpp"
#include "encoder/support/tolerance.hpp"

namespace cubewarp::cli {
namespace {

struct EncodeArguments {
    RewriteArguments files;
    EncodeOptions options;
};

template <class T>
CLI::Option* add_optional(CLI::App& command, const char* name, std::optional<T>& value, const char* help) {
    return command.add_option_function<T>(
        name, [&value](const T& given) { value = given; }, help);
}

void add_bounds(CLI::App& command, EncodeOptions& options) {
    auto* error =
        command.add_option("--rotation-error", options.rotation_error_degrees, "Largest error of a rotation [0.05]");
    auto* bits =
        add_optional(command, "--rotation-bits", options.rotation_bits, "Or: bits for each rotation, 16 to 48");
    const auto add_bound = [&](const char* name, std::optional<double>& distance, std::optional<double>& percent,
                               const char* help) {
        const auto take = [&distance, &percent](Tolerance given) {
            std::optional<double>& bound = given.percent ? percent : distance;
            bound = given.value;
        };
        return add_distance(command, name, take, help);
    };
    auto* pose = add_bound("--pose-error", options.pose_error_distance, options.pose_error_percent,
                           "Or: how far a joint or vertex may stray, such as 0.001, 1mm, or 0.05% of the diagonal");
    error->type_name("DEG");
    bits->type_name("N")->excludes(error);
    pose->excludes(error)->excludes(bits);
    add_min_reach(command, options.min_reach_distance, options.min_reach_percent)->needs(pose);

    add_bound("--translation-error", options.translation_error_distance, options.translation_error_percent,
              "How far each translation or scale track may move anything [exact]");
    auto* vertex = add_bound("--vertex-error", options.vertex_error_distance, options.vertex_error_percent,
                             "How far a flipbook's vertex may stray, such as 2mm or 1% of its diagonal [exact]");
    command.add_option("--normal-error", options.normal_error_degrees, "Largest error of its morphed normals [5]")
        ->type_name("DEG")
        ->needs(vertex);

    auto* frame_bits =
        command.add_option("--frame-bits", options.frame_bits, "Bits for each tangent frame: 16, 24 or 32 [16]");
    frame_bits->type_name("N");
    add_optional(command, "--frame-error", options.frame_error_degrees, "Or: largest error of a normal or tangent")
        ->type_name("DEG")
        ->excludes(frame_bits);
}

}  // namespace

void add_encode(CLI::App& app) {
    const auto arguments = std::make_shared<EncodeArguments>();
    EncodeOptions& options = arguments->options;
    CLI::App& command = *app.add_subcommand("encode", "Code rotations and tangent frames, and change nothing else");
    add_paths(command, arguments->files);
    add_bounds(command, options);
    command
        .add_option_function<std::string>(
            "--layout",
            [&options](const std::string& name) {
                options.layout = name == "packed" ? Layout::packed : Layout::stream;
            },
            "packed for random access, stream for download [stream for tracks, else packed]")
        ->type_name("")
        ->check(CLI::IsMember({"packed", "stream"}));
    command.add_flag("--meshopt", options.meshopt, "Compress all other data without loss, as EXT_meshopt_compression");
    command.add_flag("--fallback", options.fallback,
                     "Also write the plain data to a side file, and make the extensions optional");
    add_split_clips(command, options.split_clips);
    command.add_flag("--keep-skewed-tangents", options.keep_skewed_tangents,
                     "Leave a primitive alone if its frames need repair");
    add_read_options(command, options.read);
    add_report_and_threads(command, arguments->files, options.threads);
    command.footer(
        "Examples:\n"
        "  cubewarp encode fox.glb small.glb\n"
        "  cubewarp encode knight.glb web.glb --pose-error 1mm --frame-bits 24 --layout stream --meshopt\n"
        "  cubewarp encode models/ encoded/ --report summary.json");
    command.callback([arguments] {
        const auto encode = [&](const RewritePaths& paths, Progress* progress) {
            return encode_paths(paths, arguments->options, progress);
        };
        rewrite_files(arguments->files, encode, batch_job(arguments->options));
    });
}

}  // namespace cubewarp::cli
