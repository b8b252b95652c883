// Each command adds itself to the program, with a callback that does its work.
#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include <CLI/App.hpp>

#include <cubewarp/read_options.hpp>

#include "encoder/support/tolerance.hpp"

namespace cubewarp::cli {

// Thrown by a command that has already said what went wrong. The program exits with status 1.
struct Failed {};

using AddCommand = void (*)(CLI::App& app);

// Runs a command line, and returns the exit status. Every build has the first six commands below.
int run_program(int argc, char** argv, std::span<const AddCommand> more_commands);

void add_pack(CLI::App& app);
void add_encode(CLI::App& app);
void add_decode(CLI::App& app);
void add_info(CLI::App& app);
void add_compare(CLI::App& app);
void add_validate(CLI::App& app);
void add_fit_skin(CLI::App& app);
void add_mirror(CLI::App& app);
void add_export(CLI::App& app);
void add_import(CLI::App& app);
void add_serve(CLI::App& app);
void add_receive(CLI::App& app);

void add_read_options(CLI::App& command, ReadOptions& options);

// An option that takes "0.002", "2mm", "0.2cm" or "1%". Scene units are metres, as glTF defines them.
CLI::Option* add_distance(CLI::App& command, const std::string& name, const std::function<void(Tolerance)>& take,
                          const std::string& help);

// All text goes through these, so that no name from a file can act on the terminal.
void print(std::string_view text);
void print_error(std::string_view message);
void print_warnings(const std::string& file, const std::vector<std::string>& warnings);

}  // namespace cubewarp::cli
