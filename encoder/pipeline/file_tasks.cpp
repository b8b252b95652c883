#include "encoder/pipeline/file_tasks.hpp"

#include "encoder/files/save.hpp"
#include "encoder/support/table.hpp"

namespace cubewarp {

FileOutcome outcome_of(const Report& report, const std::string& warned_file) {
    FileOutcome outcome{.passed = true, .notes = report.notes, .file_bytes = report.file_bytes};
    outcome.report = report.to_json();
    const std::string prefix = warned_file + ": warning: ";
    for (const std::string& warning : report.warnings) outcome.messages.push_back(prefix + warning);
    return outcome;
}

FileOutcome refused_outcome(const FileTask& task, const std::string& refusal) {
    return {.messages = {refusal}, .report = {{"input", task.input}, {"refusal", refusal}}};
}

std::string largest_text(const Report& report, Topic topic) {
    const Report::Measured error = report.error(topic);
    if (error.count == 0) return "";
    return significant(error.largest) + (info_of(topic).unit == Unit::degrees ? "°" : "");
}

void write_outcomes(std::span<const FileTask> tasks, std::span<const FileOutcome> outcomes,
                    const std::filesystem::path& path) {
    Json reports = Json::array();
    for (const FileOutcome& outcome : outcomes) reports.push_back(outcome.report);
    std::vector<std::filesystem::path> models;
    for (const FileTask& task : tasks) models.insert(models.end(), {resolved(task.input), resolved(task.output)});
    Output output;
    output.add_text(path, dump_report(reports), models);
    write_files(output);
}

}  // namespace cubewarp
