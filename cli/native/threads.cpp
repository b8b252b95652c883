// A batch on the threads of this process.
#include "cli/batches.hpp"
#include "cli/progress_bar.hpp"

namespace cubewarp::cli {

std::vector<FileOutcome> run_side_by_side(const Batch& batch) {
    ProgressBar bar;
    std::vector<FileOutcome> outcomes(batch.tasks.size());
    const unsigned threads_for_each = outcomes.size() > 1 ? 1 : batch.threads;
    Workers(batch.threads, bar.progress()).run(batch.stage, outcomes.size(), [&](std::size_t i) {
        outcomes[i] = batch.run(batch.tasks[i], threads_for_each);
    });
    return outcomes;
}

}  // namespace cubewarp::cli
