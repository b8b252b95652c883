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
    std::vector<ErrorsByTopic> parts(pieces_.size());
    workers.run("measuring", parts.size(), [&](std::size_t i) { pieces_[i].first(pieces_[i].second, parts[i]); });

    std::vector<Measurement> list;
    for (const Topic topic : all_topics()) {
        list.push_back({topic});
        for (ErrorsByTopic& part : parts) list.back().error.merge(part[topic]);
    }
    for (const auto& [topic, place] : unmatched_) list[static_cast<std::size_t>(topic)].unmatched.push_back(place);
    return list;
}

}  // namespace cubewarp
