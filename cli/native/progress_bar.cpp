#include "cli/progress_bar.hpp"

#include <chrono>
#include <condition_variable>
#include <cstdio>
#include <mutex>
#include <string>

#include <unistd.h>

namespace cubewarp::cli {

ProgressBar::ProgressBar() {
    if (isatty(STDERR_FILENO) != 0) thread_ = std::jthread([this](const std::stop_token& stop) { draw_until(stop); });
}

void ProgressBar::draw_until(const std::stop_token& stop) const {
    using std::chrono::milliseconds;
    constexpr std::size_t width = 30;
    std::mutex mutex;
    std::unique_lock lock(mutex);
    std::condition_variable_any sleeper;

    std::size_t ticks = 0;
    for (;; ++ticks) {
        sleeper.wait_for(lock, stop, milliseconds(ticks == 0 ? 500 : 100), [] { return false; });
        if (stop.stop_requested()) break;
        const std::size_t total = progress_.total;
        std::string bar(width, ' ');
        if (total > 1) {
            std::fill_n(bar.begin(), std::min(width, width * progress_.done / total), '#');
        } else {
            // One long job has no fraction to show.
            std::fill_n(&bar[ticks % (width - 2)], 3, '#');
        }
        std::fprintf(stderr, "\r[%s] %s\033[K", bar.c_str(), progress_.stage.load());
    }
    if (ticks > 0) std::fputs("\r\033[K", stderr);
}

}  // namespace cubewarp::cli
