// The command decode.
#include <memory>

#include <CLI/CLI.hpp>

#include "cli/commands.hpp"
#include "encoder/files/edit.hpp"

namespace cubewarp::cli {
namespace {

struct DecodeArguments {
    std::filesystem::path input, output;
    ReadOptions options;
};

void decode(const DecodeArguments& arguments) {
    print_warnings(arguments.input.string(),
                   edit_file(arguments.input, arguments.output, arguments.options, expand_views));
}

}  // namespace

void add_decode(CLI::App& app) {
    const auto arguments = std::make_shared<DecodeArguments>();
    CLI::App& command = *app.add_subcommand("decode", "Expand a model to plain glTF, meshopt views included");
    command.add_option("in", arguments->input, "A .glb, .gltf or .vrm file")->type_name("")->required();
    command.add_option("out", arguments->output, "The plain .glb, .gltf or .vrm to write")->type_name("")->required();
    add_read_options(command, arguments->options);
    command.footer("Example:\n  cubewarp decode small.glb plain.glb");
    command.callback([arguments] { decode(*arguments); });
}

}  // namespace cubewarp::cli
