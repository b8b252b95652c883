// The command decode.
#include <memory>

#include <CLI/CLI.hpp>

#include "cli/commands.hpp"
#include "encoder/pipeline/decode.hpp"

namespace cubewarp::cli {
namespace {

struct DecodeArguments {
    std::filesystem::path input, output;
    ReadOptions options;
};

void decode(const DecodeArguments& arguments) {
    print_warnings(arguments.input.string(), decode_paths(arguments.input, arguments.output, arguments.options));
}

}  // namespace

void add_decode(CLI::App& app) {
    const auto arguments = std::make_shared<DecodeArguments>();
    CLI::App& command = *app.add_subcommand("decode", "Expand a model to plain glTF, meshopt views included");
    command.add_option("in", arguments->input, "A .glb, .gltf, .vrm or .vrma file")->type_name("")->required();
    command.add_option("out", arguments->output, "The plain .glb, .gltf, .vrm or .vrma to write")
        ->type_name("")
        ->required();
    add_read_options(command, arguments->options);
    command.footer("Example:\n  cubewarp decode small.glb plain.glb");
    command.callback([arguments] { decode(*arguments); });
}

}  // namespace cubewarp::cli
