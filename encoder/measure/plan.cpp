#include "encoder/measure/plan.hpp"

namespace cubewarp {
namespace {

// Long arrays are measured in pieces of a fixed size, so that they use every thread and still sum in one order.
constexpr std::size_t piece_size = 1 << 16;

}  // namespace

void MeasuringPlan::add(std::size_t count, const Job& job) {
    for (std::size_t first = 0; first < count; first += piece_size)
        pieces_.emplace_back(job, Range{first, std::min(count, first + piece_size)});
}

std::vector<Measurement> MeasuringPlan::run(const Workers& workers) const {
    // There is a piece for each track, and it has errors in only a few of the topics.
    std::vector<std::vector<std::pair<std::size_t, ErrorStats>>> parts(pieces_.size());
    workers.run("measuring", parts.size(), [&](std::size_t i) {
        ErrorsByTopic errors;
        pieces_[i].first(pieces_[i].second, errors);
        for (std::size_t topic = 0; topic < topic_count; ++topic) {
            if (const ErrorStats& own = errors[static_cast<Topic>(topic)]; own.count > 0)
                parts[i].emplace_back(topic, own);
        }
    });

    std::vector<Measurement> list;
    for (const Topic topic : all_topics()) list.push_back({topic});
    for (const auto& part : parts) {
        for (const auto& [topic, error] : part) list[topic].error.merge(error);
    }
    for (const auto& [topic, place] : unmatched_) list[static_cast<std::size_t>(topic)].unmatched.push_back(place);
    return list;
}

}  // namespace cubewarp
