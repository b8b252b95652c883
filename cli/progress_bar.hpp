// Shows progress on a terminal once the work has run long enough for someone to wonder.
#pragma once

#include <thread>

#include "encoder/support/workers.hpp"

namespace cubewarp::cli {

// It wipes its line when it is destroyed. The native one draws from its own thread, and Node's when it is told to.
class ProgressBar {
  public:
    ProgressBar();

    Progress* progress() { return &progress_; }

  private:
    void draw_until(const std::stop_token& stop) const;

    Progress progress_;
    std::jthread thread_;
};

}  // namespace cubewarp::cli
