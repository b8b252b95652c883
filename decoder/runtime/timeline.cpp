#include "decoder/runtime/timeline.hpp"

#include <cassert>
#include <cmath>

namespace cubewarp::runtime {
namespace {

// How far from its tick a key may lie. A time that near to a key may be guessed wrongly, and then costs a search.
constexpr double most_ticks_astray = 0.02;

template <class Holds>
bool holds_for_all(std::size_t count, Holds holds) {
    for (std::size_t key = 0; key < count; ++key) {
        if (!holds(key)) return false;
    }
    return true;
}

// Most exporters multiply a frame's number by one tick, and round that to a float. Each time then narrows down what the
// tick was, and this is the middle of what is left.
double tick_within_rounding(std::span<const float> times, double first_tick) {
    double least = 0;
    double most = HUGE_VAL;
    for (std::size_t key = 0; key < times.size(); ++key) {
        const double ticks = first_tick + static_cast<double>(key);
        if (ticks <= 0) continue;
        least = std::max(least, (double{times[key]} + std::nextafter(times[key], 0.0F)) / 2 / ticks);
        most = std::min(most, (double{times[key]} + std::nextafter(times[key], HUGE_VALF)) / 2 / ticks);
    }
    return (least + most) / 2;
}

}  // namespace

Timeline write_timeline(std::span<const float> times, bool steps, BlobWriter& blob) {
    assert(times.size() >= 2);
    Timeline timeline{.last = static_cast<std::uint32_t>(times.size() - 1), .steps = steps};
    const double rate = timeline.last / (double{times.back()} - times.front());
    const double first_tick = times.front() * rate;
    const auto is_near_tick = [&](std::size_t key) {
        return std::abs(times[key] * rate - first_tick - static_cast<double>(key)) < most_ticks_astray;
    };
    if (rate > 0 && holds_for_all(times.size(), is_near_tick)) {
        timeline.ticks_per_second = static_cast<float>(rate);

        timeline.first_tick = static_cast<float>(std::round(first_tick));
        timeline.tick_seconds = tick_within_rounding(times, timeline.first_tick);
        if (holds_for_all(times.size(), [&](std::size_t key) { return timeline.tick_time(key) == times[key]; }))
            return timeline;
        timeline.first_tick = static_cast<float>(first_tick);
    }
    timeline.times = blob.add(std::vector(times.begin(), times.end())).offset;
    return timeline;
}

std::uint32_t search_timeline(const Timeline& timeline, const Blob& blob, double seconds, std::uint32_t guess) {
    // The answer is from `low` to below `high`. A guess is mostly off by a key or two, so those are probed first.
    constexpr std::uint32_t near = 2;
    std::uint32_t low = 0;
    std::uint32_t high = timeline.last + 1;
    const auto probe = [&](std::uint32_t key) {
        if (key <= low || key >= high) return;
        if (timeline.time(blob, key) <= seconds) {
            low = key;
        } else {
            high = key;
        }
    };
    probe(guess + near + 1);
    probe(guess - std::min(guess, near));
    while (high - low > 1) probe(low + (high - low) / 2);
    return low;
}

}  // namespace cubewarp::runtime
