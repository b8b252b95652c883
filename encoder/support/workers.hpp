// Spreads independent jobs over threads, and tells a watcher how far they are.
#pragma once

#include <algorithm>
#include <atomic>
#include <cstddef>
#include <exception>
#include <future>
#include <thread>
#include <vector>

namespace cubewarp {

// Another thread may read it at any time.
struct Progress {
    std::atomic<const char*> stage{""};
    std::atomic<std::size_t> done{0}, total{0};
    void (*on_change)(const Progress&) = nullptr;  // For a watcher that has no thread of its own.
};

// A page can share memory between threads only if its server sends special headers, so the WebAssembly has one.
#ifdef __EMSCRIPTEN__
constexpr bool has_threads = false;
#else
constexpr bool has_threads = true;
#endif

class Workers {
  public:
    // With no thread count, one for each core.
    explicit Workers(unsigned threads = 0, Progress* progress = nullptr)
        : threads_(threads != 0 ? threads : std::max(1U, std::thread::hardware_concurrency())), progress_(progress) {
        if (!has_threads) threads_ = 1;
    }

    void announce(const char* stage, std::size_t total = 0) const {
        if (progress_ == nullptr) return;
        progress_->done = 0;
        progress_->total = total;
        progress_->stage = stage;
        tell_watcher();
    }

    // Calls job(0) to job(count - 1). Each must write only results of its own, so that these cannot depend on the
    // thread count. For the same reason, of several exceptions the first job's is the one thrown.
    template <class Job>
    void run(const char* stage, std::size_t count, Job job) const {
        announce(stage, count);
        std::atomic<std::size_t> next{0};
        std::vector<std::exception_ptr> failures(count);
        const auto work = [&] {
            for (std::size_t i = next++; i < count; i = next++) {
                try {
                    job(i);
                } catch (...) {
                    failures[i] = std::current_exception();
                    next = count;
                }
                if (progress_ != nullptr) ++progress_->done;
                tell_watcher();
            }
        };
        {
            std::vector<std::jthread> others;
            while (others.size() + 1 < std::min<std::size_t>(threads_, count)) others.emplace_back(work);
            work();
        }
        for (const std::exception_ptr& failure : failures) {
            if (failure) std::rethrow_exception(failure);
        }
    }

    // Runs a job that cannot be split, on a thread of its own if there is more than one. get() waits for it.
    template <class Job>
    auto start(Job job) const {
        return std::async(threads_ > 1 ? std::launch::async : std::launch::deferred, std::move(job));
    }

  private:
    void tell_watcher() const {
        if (progress_ != nullptr && progress_->on_change != nullptr) progress_->on_change(*progress_);
    }

    unsigned threads_;
    Progress* progress_;
};

}  // namespace cubewarp
