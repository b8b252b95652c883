// The command info.
#include <memory>

#include <CLI/CLI.hpp>

#include "cli/commands.hpp"
#include "decoder/gltf/read.hpp"
#include "encoder/pipeline/inventory.hpp"
#include "encoder/report/report.hpp"

namespace cubewarp::cli {
namespace {

struct InfoArguments {
    std::filesystem::path input;
    ReadOptions options;
    bool json = false;
};

void info(const InfoArguments& arguments) {
    naming_file(arguments.input, [&] {
        const Document document = read_document(arguments.input, arguments.options);
        const Json inventory = take_inventory(document, arguments.input.string());
        print(arguments.json ? dump_report(inventory) : inventory_text(inventory));
        print_warnings(arguments.input.string(), document.warnings);
    });
}

}  // namespace

void add_info(CLI::App& app) {
    const auto arguments = std::make_shared<InfoArguments>();
    CLI::App& command = *app.add_subcommand("info", "Show where a model's bytes are, and what is coded");
    command.add_option("file", arguments->input, "A .glb, .gltf, .vrm or .vrma file")->type_name("")->required();
    command.add_flag("--json", arguments->json, "Print JSON, with every payload");
    add_read_options(command, arguments->options);
    command.footer("Example:\n  cubewarp info small.glb --json");
    command.callback([arguments] { info(*arguments); });
}

}  // namespace cubewarp::cli
