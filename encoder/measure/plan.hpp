// Splits measuring into small jobs, and sums their errors by topic.
#pragma once

#include <functional>
#include <vector>

#include "encoder/measure/measure.hpp"

namespace cubewarp {

struct Range {
    std::size_t first, end;
};

class ErrorsByTopic {
  public:
    ErrorStats& operator[](Topic topic) { return errors_.at(static_cast<std::size_t>(topic)); }

  private:
    std::array<ErrorStats, topic_count> errors_;
};

class MeasuringPlan {
  public:
    using Job = std::function<void(Range, ErrorsByTopic&)>;

    // The job will be called for pieces of the range from 0 to `count`.
    void add(std::size_t count, const Job& job);
    void add_unmatched(Topic topic, const Place& place) { unmatched_.emplace_back(topic, place); }

    // One for each topic, in their order.
    std::vector<Measurement> run(const Workers& workers) const;

  private:
    std::vector<std::pair<Job, Range>> pieces_;
    std::vector<std::pair<Topic, Place>> unmatched_;
};

}  // namespace cubewarp
