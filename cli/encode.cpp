// The command encode.
#include "encoder/pipeline/encode.hpp"

#include <memory>

#include <CLI/CLI.hpp>

#include "cli/commands.hpp"
#include "cli/progress_bar.hpp"
#include "encoder/pipeline/batch.hpp"
#include "encoder/report/report_text.hpp"
#include "encoder/support/tolerance.hpp"

namespace cubewarp::cli {
namespace {

struct EncodeArguments {
    std::vector<std::filesystem::path> paths;
    std::filesystem::path report;
    EncodeOptions options;
};

void encode_one(const EncodeArguments& arguments) {
    const Report report = [&] {
        ProgressBar bar;
        return encode_paths({arguments.paths[0], arguments.paths[1], arguments.report}, arguments.options,
                            bar.progress());
    }();
    print(report_text(report));
    print_warnings(report.input, report.warnings);
}

void encode_many(const EncodeArguments& arguments) {
    const std::vector<BatchItem> batch = [&] {
        ProgressBar bar;
        const std::span inputs = std::span(arguments.paths).first(arguments.paths.size() - 1);
        return encode_batch(inputs, arguments.paths.back(), arguments.options, bar.progress());
    }();
    print(batch_text(batch));
    for (const BatchItem& item : batch) {
        if (item.report) {
            print_warnings(item.report->input, item.report->warnings);
        } else {
            print_error(item.refusal);
        }
    }
    if (!arguments.report.empty()) write_batch_report(batch, arguments.report);
    if (!std::ranges::all_of(batch, [](const BatchItem& item) { return item.report.has_value(); })) throw Failed();
}

template <class T>
CLI::Option* add_optional(CLI::App& command, const char* name, std::optional<T>& value, const char* help) {
    return command.add_option_function<T>(
        name, [&value](const T& given) { value = given; }, help);
}

CLI::Option* add_min_reach(CLI::App& command, EncodeOptions& options) {
    const auto take = [&options](Tolerance given) {
        if (given.percent) {
            options.min_reach_percent = given.value;
        } else {
            options.min_reach_distance = given.value;
        }
    };
    return add_distance(command, "--min-reach", take,
                        "How far from a joint with no vertices that holds [10% of its skeleton]");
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
    add_min_reach(command, options)->needs(pose);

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
    CLI::App& command = *app.add_subcommand("encode", "Compress a model, or many into a folder");
    command
        .add_option("paths", arguments->paths,
                    "IN OUT (.glb, .gltf, .vrm or .vrma), or files and folders and then an output folder")
        ->type_name("")
        ->required()
        ->expected(2, -1);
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
    command.add_flag("--split-clips", options.split_clips,
                     "Write a .gltf with a .bin for each clip, so that a loader can fetch clips on demand");
    command.add_flag("--keep-skewed-tangents", options.keep_skewed_tangents,
                     "Leave a primitive alone if its frames need repair");
    add_read_options(command, options.read);
    command.add_option("--report", arguments->report, "Write the report as JSON")->type_name("FILE");
    command.add_option("--threads", options.threads, "Threads to use; the output is the same [one for each core]")
        ->type_name("N");
    command.footer(
        "Examples:\n"
        "  cubewarp encode fox.glb small.glb\n"
        "  cubewarp encode knight.glb web.glb --pose-error 1mm --frame-bits 24 --layout stream --meshopt\n"
        "  cubewarp encode models/ encoded/ --report summary.json");
    command.callback([arguments] {
        if (is_batch(arguments->paths)) {
            encode_many(*arguments);
        } else {
            encode_one(*arguments);
        }
    });
}

}  // namespace cubewarp::cli
