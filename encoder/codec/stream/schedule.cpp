// Spells out the taps and weights of every key, which the decoder has only for the keys near a curve's ends.
#include "encoder/codec/stream/schedule.hpp"

#include <algorithm>
#include <cassert>

namespace cubewarp::stream {
namespace {

Prediction predict_between(Filter filter, unsigned key, unsigned stride, unsigned last) {
    Prediction prediction{static_cast<std::uint16_t>(key), static_cast<std::uint16_t>(stride)};
    if (!is_interior(filter, key, stride, last)) {
        const EdgeStencil edge = edge_stencil(filter, key, stride, last);
        std::ranges::copy(edge.keys, prediction.taps.begin());
        std::ranges::copy(edge.weights, prediction.weights.begin());
        return prediction;
    }
    for (unsigned tap = 0; tap <= filter_reach(filter); ++tap) {
        const unsigned reach = (tap | 1) * stride;
        prediction.taps[tap] = static_cast<std::uint8_t>(tap % 2 == 0 ? key - reach : key + reach);
        prediction.weights[tap] = pair_weights[static_cast<std::size_t>(filter)][tap / 2];
    }
    return prediction;
}

}  // namespace

std::span<const Prediction> Schedules::of(Filter filter, std::size_t count) {
    assert(count >= 1 && count <= max_coded_keys);
    const auto last = static_cast<std::uint16_t>(count - 1);
    if (last == 0) return {};
    auto& by_count = lists_[static_cast<std::size_t>(filter)];
    if (by_count.size() <= count) by_count.resize(count + 1);
    std::vector<Prediction>& list = by_count[count];
    if (list.empty()) {
        list.reserve(last);
        list.push_back({last, last});
        for (unsigned stride = first_stride(last); stride > 0; stride /= 2) {
            for (unsigned key = stride; key < last; key += 2 * stride) {
                list.push_back(predict_between(filter, key, stride, last));
            }
        }
    }
    return list;
}

}  // namespace cubewarp::stream
