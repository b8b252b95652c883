// The program as WebAssembly. It has the commands that every build has, and tells its progress to the host.
#include "cli/commands.hpp"
#include "cli/progress_bar.hpp"
#include "encoder/web/wasm/host.hpp"

namespace cubewarp::cli {

ProgressBar::ProgressBar() {
    progress_.on_change = [](const Progress& now) {
        web::host().call<void>("showProgress", std::string(now.stage), now.done.load(), now.total.load());
    };
}

}  // namespace cubewarp::cli

int main(int argc, char** argv) {
    return cubewarp::cli::run_program(argc, argv, {});
}
