// The program: its list of commands, what they share, and its exit status.
#include <iostream>
#include <stdexcept>

#include <CLI/CLI.hpp>

#include "cli/commands.hpp"
#include "encoder/support/table.hpp"

namespace cubewarp::cli {
namespace {

constexpr int refused = 1;
constexpr int misused = 2;

int run(int argc, char** argv, std::span<const AddCommand> more_commands) {
    CLI::App app("Makes a glTF file small, and proves how little it moved.", "cubewarp");
    app.set_version_flag("--version", "cubewarp " CUBEWARP_VERSION);
    app.require_subcommand(0, 1);
    // In the order that the help lists them.
    for (const AddCommand add : {add_pack, add_encode, add_decode, add_info, add_compare, add_validate}) add(app);
    for (const AddCommand add : more_commands) add(app);
    app.footer(
        "Examples:\n"
        "  cubewarp pack fox.glb small.glb\n"
        "  cubewarp decode small.glb plain.glb\n"
        "  cubewarp pack --help\n\n"
        "Exit status: 0 for success, 1 for a refusal or a failed check, 2 for wrong usage.");
    try {
        app.parse(argc, argv);
    } catch (const CLI::ParseError& error) {
        if (error.get_exit_code() == 0) return app.exit(error);
        throw std::invalid_argument(error.what());
    }
    if (!app.get_subcommands().empty()) return 0;
    std::cerr << app.help();
    return misused;
}

}  // namespace

void add_read_options(CLI::App& command, ReadOptions& options) {
    command.add_option("--root", options.root, "Folder that the model's URIs must stay inside [the model's own]")
        ->type_name("DIR");
}

CLI::Option* add_distance(CLI::App& command, const std::string& name, const std::function<void(Tolerance)>& take,
                          const std::string& help) {
    const auto parse = [name, take](const std::string& text) { take(parse_tolerance(text, name)); };
    return command.add_option_function<std::string>(name, parse, help)->type_name("DIST");
}

void print(std::string_view text) {
    std::cout << printable(text) << std::flush;
}

void print_error(std::string_view message) {
    std::cerr << printable(message) << "\n";
}

void print_warnings(const std::string& file, const std::vector<std::string>& warnings) {
    const std::string prefix = file + ": warning: ";
    for (const std::string& warning : warnings) print_error(prefix + warning);
}

int run_program(int argc, char** argv, std::span<const AddCommand> more_commands) {
    try {
        const int status = run(argc, argv, more_commands);
        if (!std::cout.flush()) throw std::runtime_error("cubewarp: standard output cannot be written");
        return status;
    } catch (const Failed&) {
        return refused;
    } catch (const std::invalid_argument& error) {
        print_error("cubewarp: " + std::string(error.what()) + " (see --help)");
        return misused;
    } catch (const std::exception& error) {
        print_error(error.what());
        return refused;
    }
}

}  // namespace cubewarp::cli
