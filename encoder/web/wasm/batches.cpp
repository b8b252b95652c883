// A batch on Node's worker threads. Each has a copy of the program, and runs the same command line as far as here.
// Then the host shares out the first copy's tasks, and only that copy goes on to print what came of them.
#include "cli/batches.hpp"

#include <emscripten/em_macros.h>

#include "cli/commands.hpp"
#include "encoder/web/wasm/host.hpp"

namespace cubewarp::cli {
namespace {

const Batch* current_batch = nullptr;

std::string run_task(const std::string& text) {
    const Json task = Json::parse(text);
    const FileOutcome outcome = current_batch->run({task["input"], task["output"], task["refusal"]}, 1);
    return dump_report({{"passed", outcome.passed},
                        {"row", outcome.row},
                        {"messages", outcome.messages},
                        {"notes", outcome.notes},
                        {"before", outcome.file_bytes.before},
                        {"after", outcome.file_bytes.after},
                        {"report", outcome.report}});
}

FileOutcome parse_outcome(const std::string& text) {
    const Json json = Json::parse(text);
    return {json["passed"], json["row"], json["messages"], json["notes"], {json["before"], json["after"]},
            json["report"]};
}

}  // namespace

std::vector<FileOutcome> run_side_by_side(const Batch& batch) {
    using emscripten::val;
    val tasks = val::array();
    for (const FileTask& task : batch.tasks)
        tasks.call<void>("push",
                         dump_report({{"input", task.input}, {"output", task.output}, {"refusal", task.refusal}}));
    current_batch = &batch;
    const val texts = web::host().call<val>("runBatch", std::string(batch.stage), tasks, batch.threads);
    current_batch = nullptr;
    if (texts.isUndefined()) throw Failed();

    std::vector<FileOutcome> outcomes;
    for (const std::string& text : emscripten::vecFromJSArray<std::string>(texts))
        outcomes.push_back(parse_outcome(text));
    return outcomes;
}

// The host calls this back during runBatch. Only numbers pass as arguments, so the texts are members of the host.
extern "C" EMSCRIPTEN_KEEPALIVE void run_hosts_task() {
    web::host().set("outcome", run_task(web::host()["task"].as<std::string>()));
}

}  // namespace cubewarp::cli
