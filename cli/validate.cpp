// The command validate.
#include "encoder/validate/validate.hpp"

#include <memory>

#include <CLI/CLI.hpp>

#include "cli/commands.hpp"
#include "encoder/files/folders.hpp"
#include "encoder/report/report.hpp"

namespace cubewarp::cli {
namespace {

struct ValidateArguments {
    std::vector<std::filesystem::path> files;
    ReadOptions options;
    bool json = false;
};

// An empty folder stands for itself, so that it fails.
std::vector<std::filesystem::path> files_among(const std::vector<std::filesystem::path>& paths) {
    std::vector<std::filesystem::path> files;
    for (const std::filesystem::path& path : paths) {
        const auto models = is_folder(path) ? models_in(path) : std::vector<std::filesystem::path>();
        files.insert(files.end(), models.begin(), models.end());
        if (models.empty()) files.push_back(path);
    }
    return files;
}

void validate_files(const ValidateArguments& arguments) {
    Json reports = Json::array();
    bool all_valid = true;
    for (const std::filesystem::path& file : files_among(arguments.files)) {
        const std::vector<Finding> findings = validate(file, arguments.options);
        const bool valid = std::ranges::none_of(findings, &Finding::is_error);
        all_valid &= valid;
        Json list = Json::array();
        std::string lines;
        for (const Finding& finding : findings) {
            const char* severity = finding.is_error ? "error" : "warning";
            list.push_back({{"severity", severity},
                            {"code", finding.code},
                            {"pointer", finding.pointer},
                            {"message", finding.message}});
            lines += file.string() + ": " + severity + " " + std::string(finding.code) + ": " +
                     Error(finding.pointer, finding.message).what() + "\n";
        }
        reports.push_back({{"file", file.string()}, {"valid", valid}, {"findings", std::move(list)}});
        if (!arguments.json) print(valid ? lines + file.string() + ": valid\n" : lines);
    }
    if (arguments.json) print(dump_report(reports));
    if (!all_valid) throw Failed();
}

}  // namespace

void add_validate(CLI::App& app) {
    const auto arguments = std::make_shared<ValidateArguments>();
    CLI::App& command = *app.add_subcommand("validate", "Check models against the extension's specification");
    command.add_option("files", arguments->files, ".glb, .gltf, .vrm or .vrma files, or folders of them")
        ->type_name("")
        ->required();
    command.add_flag("--json", arguments->json, "Print the findings as JSON");
    add_read_options(command, arguments->options);
    command.footer("Example:\n  cubewarp validate encoded/ --json");
    command.callback([arguments] { validate_files(*arguments); });
}

}  // namespace cubewarp::cli
