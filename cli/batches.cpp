#include "cli/batches.hpp"

#include "cli/commands.hpp"

namespace cubewarp::cli {

void run_batch(const Batch& batch, std::string (*summary)(std::span<const FileOutcome>),
               const std::filesystem::path& report) {
    const std::vector<FileOutcome> outcomes = run_side_by_side(batch);
    print(summary(outcomes));
    for (const FileOutcome& outcome : outcomes) {
        for (const std::string& message : outcome.messages) print_error(message);
    }
    if (!report.empty()) write_outcomes(batch.tasks, outcomes, report);
    if (!std::ranges::all_of(outcomes, &FileOutcome::passed)) throw Failed();
}

}  // namespace cubewarp::cli
