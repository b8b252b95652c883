// The commands export and import.
#include "encoder/motion/arrays.hpp"

#include <memory>

#include <CLI/CLI.hpp>

#include "cli/commands.hpp"
#include "decoder/gltf/printable.hpp"
#include "encoder/files/edit.hpp"
#include "encoder/files/save.hpp"

namespace cubewarp::cli {
namespace {

struct ArrayArguments {
    std::filesystem::path input, array, output;
    ReadOptions read;
    motion::ArrayOptions options;
    std::string format = "6d", joint_order;
};

std::string counts_text(const motion::ArraySummary& summary) {
    return with_commas(summary.frames) + " frames of " + with_commas(summary.joints) + " joints";
}

void export_array(ArrayArguments& arguments) {
    if (extension_of(arguments.array) != ".npy") throw std::invalid_argument("the output must end in .npy");
    arguments.options.form = arguments.format == "6d"       ? Form::six_d
                             : arguments.format == "matrix" ? Form::matrix
                                                            : Form::quaternion;
    const motion::ArraySummary summary = naming_file(arguments.input, [&] {
        return motion::export_clip(read_document(arguments.input, arguments.read), arguments.array, arguments.options);
    });
    print("wrote " + counts_text(summary) + " to " + arguments.array.string() + " and " +
          motion::sidecar_of(arguments.array).string() + "\n");
    print_warnings(arguments.input.string(), summary.warnings);
    if (summary.loses_half_turns) {
        print_warnings(arguments.input.string(), {"a joint makes half a turn between two frames, and only quaternions "
                                                  "say which way; sample it more finely with --fps"});
    }
    if (!summary.loses_curves || arguments.options.fps) return;
    print_warnings(arguments.input.string(), {"the clip has cubic curves or stepped translations, which its keys alone "
                                              "do not describe; sample it with --fps"});
}

void import_array(ArrayArguments& arguments) {
    if (!arguments.joint_order.empty())
        arguments.options.joint_order =
            arguments.joint_order == "skin" ? motion::JointOrder::skin : motion::JointOrder::nodes;
    motion::ArraySummary summary;
    const std::vector<std::string> warnings = edit_file(
        arguments.input, arguments.output, arguments.read,
        [&](Document& document) { summary = motion::import_clip(document, arguments.array, arguments.options); });
    print("added the clip " + in_quotes(arguments.options.clip) + ": " + counts_text(summary) + ", coded within " +
          significant(summary.largest_degrees) + "°\n");
    if (summary.assumed_order) {
        print("no " + motion::sidecar_of(arguments.array).string() +
              " lists the joints, so they were taken in the order of " +
              (summary.assumed_order == motion::JointOrder::skin ? "the skin\n" : "their nodes' indices\n"));
    }
    for (const std::string& node : summary.split)
        print("its matrix became a translation, a rotation and a scale, so that the clip can move it: " + node + "\n");
    print_warnings(arguments.input.string(), summary.warnings);
    print_warnings(arguments.input.string(), warnings);
}

void add_array_options(CLI::App& command, ArrayArguments& arguments, const char* clip_help, const char* fps_help) {
    command.add_option("--clip", arguments.options.clip, clip_help)->type_name("NAME")->required();
    command.add_option("--fps", arguments.options.fps, fps_help)->type_name("N")->check([](const std::string& text) {
        const double fps = std::strtod(text.c_str(), nullptr);
        return fps > 0 && fps <= 1e5 ? "" : "must be above 0 and at most 100000";
    });
    command.add_flag("--rows", arguments.options.rows,
                     "The 6D form is the matrix's first two rows, as in PyTorch3D [its columns]");
    add_read_options(command, arguments.read);
}

}  // namespace

void add_export(CLI::App& app) {
    const auto arguments = std::make_shared<ArrayArguments>();
    CLI::App& command = *app.add_subcommand("export", "Write a clip's local rotations as a NumPy array");
    command.add_option("in", arguments->input, "A .glb, .gltf, .vrm or .vrma file")->type_name("")->required();
    command.add_option("out", arguments->array, "The .npy to write. Names, parents and times go in a .json beside it")
        ->type_name("")
        ->required();
    command.add_option("--format", arguments->format, "[6d]")
        ->type_name("")
        ->transform(CLI::IsMember({"6d", "quaternion", "matrix"}, CLI::ignore_case));
    add_array_options(command, *arguments, "The clip, by name or index", "Frames a second [the clip's own key times]");
    command.footer("Example:\n  cubewarp export knight.glb walk.npy --clip Walking_A --fps 20");
    command.callback([arguments] { export_array(*arguments); });
}

void add_import(CLI::App& app) {
    const auto arguments = std::make_shared<ArrayArguments>();
    CLI::App& command = *app.add_subcommand("import", "Add a NumPy array of local rotations as a coded clip");
    command.add_option("in", arguments->input, "A .glb, .gltf, .vrm or .vrma file")->type_name("")->required();
    command.add_option("motion", arguments->array, "A .npy of shape (frames, joints) and then 6, 4 or (3, 3)")
        ->type_name("")
        ->required();
    command.add_option("out", arguments->output, "The model to write")->type_name("")->required();
    add_array_options(command, *arguments, "The new clip's name",
                      "Frames a second [the times in the .json beside it, or 30]");
    command
        .add_option("--rotation-error", arguments->options.rotation_error_degrees, "Largest error of a rotation [0.05]")
        ->type_name("DEG");
    command
        .add_option("--joint-order", arguments->joint_order,
                    "The array's order of joints, where no .json beside it lists them [nodes]")
        ->type_name("")
        ->transform(CLI::IsMember({"nodes", "skin"}, CLI::ignore_case));
    command.footer("Example:\n  cubewarp import knight.glb generated.npy dancing.glb --clip Dance --fps 20");
    command.callback([arguments] { import_array(*arguments); });
}

}  // namespace cubewarp::cli
