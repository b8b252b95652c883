// Key times that any number of tracks share, and how a time is found among them.
#pragma once

#include <algorithm>
#include <cstdint>
#include <span>

#include "decoder/runtime/blob.hpp"

namespace cubewarp::runtime {

struct Timeline {
    static constexpr std::uint32_t not_stored = UINT32_MAX;

    // Evenly spaced keys are found by a multiplication: key i is near tick `first_tick + i`. Others have no ticks, and
    // are found from where a cursor was last.
    double tick_seconds = 0;
    float ticks_per_second = 0, first_tick = 0;

    std::uint32_t last = 0;            // The last key's index.
    std::uint32_t times = not_stored;  // In the blob. They are left out where the ticks give them to the last bit.
    bool steps = false;

    float tick_time(std::size_t key) const {
        return static_cast<float>((first_tick + static_cast<double>(static_cast<std::int64_t>(key))) * tick_seconds);
    }
    float time(const Blob& blob, std::size_t key) const {
        return times == not_stored ? tick_time(key) : blob.at<float>(times)[key];
    }
};

// There must be at least two times.
Timeline write_timeline(std::span<const float> times, bool steps, BlobWriter& blob);

// Where a time falls on a timeline. Where nothing moves, `next` is `key` itself.
struct Moment {
    std::uint32_t key = 0, next = 0;
    float fraction = 0, duration = 0;
};

// The last key that is not after the time, or else the first. It is quickest if that is near the guess.
std::uint32_t search_timeline(const Timeline& timeline, const Blob& blob, double seconds, std::uint32_t guess);

// `hint` may have any value, and is left at the key for the next call.
inline Moment seek(const Timeline& timeline, const Blob& blob, double seconds, std::uint32_t& hint) {
    const auto time = [&](std::uint32_t key) { return timeline.time(blob, key); };
    const std::uint32_t last_start = timeline.last - 1;
    std::uint32_t key = 0;
    if (timeline.ticks_per_second > 0) {
        const double ticks = seconds * timeline.ticks_per_second - timeline.first_tick;
        key = ticks > 0 ? static_cast<std::uint32_t>(std::min<double>(ticks, last_start)) : 0;
    } else {
        // Forward play is at this key or the next, and which of the two is not worth a branch.
        key = std::min(hint, last_start);
        key = hint = std::min(key + (time(key + 1) <= seconds ? 1 : 0), last_start);
    }
    float from = time(key);
    float to = time(key + 1);
    if (!(from <= seconds && seconds < to)) [[unlikely]] {
        key = hint = search_timeline(timeline, blob, seconds, key);
        from = time(key);
        to = time(std::min(key + 1, timeline.last));
        if (!(from <= seconds && seconds < to)) return {key, key, 0, 0};
    }
    if (timeline.steps) return {key, key, 0, 0};
    return {key, key + 1, static_cast<float>(seconds - from) / (to - from), to - from};
}

}  // namespace cubewarp::runtime
