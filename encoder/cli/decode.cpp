#include <memory>

#include <CLI/CLI.hpp>

#include "decoder/gltf/read.hpp"
#include "encoder/cli/commands.hpp"
#include "encoder/output/save.hpp"

namespace cubewarp::cli {
namespace {

struct DecodeArguments {
    std::filesystem::path input, output;
    ReadOptions options;
};

void decode(const DecodeArguments& arguments) {
    check_output_path(arguments.output);
    naming_file(arguments.input, [&] {
        Document document = read_document(arguments.input, arguments.options);
        expand_views(document);
        write_files(plan_output(document, arguments.output, false));
        print_warnings(arguments.input.string(), document.warnings);
    });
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
