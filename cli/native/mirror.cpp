// The command mirror.
#include <memory>

#include <CLI/CLI.hpp>

#include "cli/commands.hpp"
#include "decoder/gltf/printable.hpp"
#include "encoder/files/edit.hpp"
#include "encoder/motion/mirror_clip.hpp"

namespace cubewarp::cli {
namespace {

struct MirrorArguments {
    std::filesystem::path input, output, map;
    ReadOptions read;
    motion::MirrorOptions options;
    std::string plane = "yz";
};

void mirror(MirrorArguments& arguments) {
    arguments.options.plane = arguments.plane == "yz" ? Plane::yz : arguments.plane == "xz" ? Plane::xz : Plane::xy;
    if (!arguments.map.empty()) arguments.options.pairs = motion::read_pairs(arguments.map);
    motion::Mirrored mirrored;
    std::vector<std::string> warnings =
        edit_file(arguments.input, arguments.output, arguments.read,
                  [&](Document& document) { mirrored = motion::mirror_clip(document, arguments.options); });
    print("added the clip " + in_quotes(mirrored.name) + ", with " + with_commas(mirrored.pair_count) +
          " pairs of joints" +
          (mirrored.largest_degrees > 0 ? ", coded within " + significant(mirrored.largest_degrees) + "°\n" : "\n"));
    if (mirrored.pose_error)
        print("it is packed, and no joint or vertex strays more than " + significant(*mirrored.pose_error) + "\n");
    if (mirrored.largest_distance > 0)
        print("its translations and scales are coded within " + significant(mirrored.largest_distance) + "\n");
    for (const std::string& joint : mirrored.unpaired) print("unpaired, so it keeps its own motion: " + joint + "\n");
    for (const std::string& node : mirrored.split)
        print("its matrix became a translation, a rotation and a scale, so that the clip can move it: " + node + "\n");
    warnings.insert(warnings.end(), mirrored.warnings.begin(), mirrored.warnings.end());
    if (const std::size_t count = mirrored.off_centre.size(); count > 0) {
        const std::string more = count > 1 ? " and " + with_commas(count - 1) + " more" : "";
        warnings.push_back("no name gives a side to " + mirrored.off_centre.front() + more +
                           ", off the middle; each crosses over by itself unless --map pairs it");
    }
    if (mirrored.pair_count == 0)
        warnings.emplace_back("no names say left or right, so no limbs change sides; pair them with --map");
    if (mirrored.likely_plane != arguments.options.plane) {
        const std::string plane = std::array{"yz", "xz", "xy"}.at(static_cast<std::size_t>(mirrored.likely_plane));
        warnings.push_back("its pairs of joints do not lie across the plane " + arguments.plane + "; try --plane " +
                           plane);
    }
    print_warnings(arguments.input.string(), warnings);
}

}  // namespace

void add_mirror(CLI::App& app) {
    const auto arguments = std::make_shared<MirrorArguments>();
    CLI::App& command = *app.add_subcommand("mirror", "Add a clip's mirror image, as NAME_mirrored");
    command.add_option("in", arguments->input, "A .glb, .gltf, .vrm or .vrma file")->type_name("")->required();
    command.add_option("out", arguments->output, "The model to write")->type_name("")->required();
    command.add_option("--clip", arguments->options.clip, "The clip, by name or index")->type_name("NAME")->required();
    command.add_option("--plane", arguments->plane, "The mirror's plane [yz]")
        ->type_name("")
        ->transform(CLI::IsMember({"yz", "xz", "xy"}, CLI::ignore_case));
    command.add_option("--map", arguments->map, R"(Pairs that the usual names do not give: {"wing.a": "wing.b"})")
        ->type_name("FILE.json");
    command
        .add_option("--rotation-error", arguments->options.rotation_error_degrees,
                    "Code the new clip within this [0.025 if the model is encoded]")
        ->type_name("DEG");
    add_distance(
        command, "--translation-error",
        [&options = arguments->options](Tolerance given) { options.translation_error = given; },
        "Code its translations and scales within this [0.005% if the model's are coded]");
    add_distance(
        command, "--tolerance", [&options = arguments->options](Tolerance given) { options.tolerance = given; },
        "In a packed model, pack it within this [0.05% of the character]");
    add_read_options(command, arguments->read);
    command.footer("Example:\n  cubewarp mirror knight.glb both.glb --clip Throw");
    command.callback([arguments] { mirror(*arguments); });
}

}  // namespace cubewarp::cli
