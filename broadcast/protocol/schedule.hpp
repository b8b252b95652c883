// A stream's blocks and columns, as its header lists them.
//
// A clip is cut by time into slots, and each slot has one block with all the keys that it needs. A column is one
// accessor of the clip: the times or the values of a sampler.
#pragma once

#include <algorithm>
#include <cassert>
#include <cstdint>
#include <span>
#include <utility>

namespace cubewarp::broadcast {

// Where in a block a column's keys are.
enum KeySource : std::uint8_t { xor_keys, float_rotations, short_rotations, coded_vectors, source_count };

struct TimeSlot {
    float start_seconds = 0, end_seconds = 0;
    float alone_seconds = 0;  // Later moments show a wavelet tile that comes with the next block.
    std::uint32_t size = 0;   // Of its block, in bytes.
};

// The last slot that starts at or before the time.
inline std::size_t slot_at(std::span<const TimeSlot> slots, double seconds) {
    assert(!slots.empty());
    const auto after = std::upper_bound(slots.begin() + 1, slots.end(), seconds,
                                        [](double time, const TimeSlot& slot) { return time < slot.start_seconds; });
    return static_cast<std::size_t>(after - slots.begin()) - 1;
}

// The first key and the number of keys that a slot needs: those in its span, and at each edge the nearest outside it
// unless one is on it. The first slot also takes any before zero, so that no key is left out.
inline std::pair<std::size_t, std::size_t> keys_of_slot(std::span<const float> times, const TimeSlot& slot) {
    assert(!times.empty());
    auto first = times.begin();
    if (slot.start_seconds != 0) first = std::lower_bound(times.begin(), times.end(), slot.start_seconds);
    const bool key_on_start = first != times.end() && *first == slot.start_seconds;
    if (!key_on_start && first != times.begin()) --first;

    auto end = std::upper_bound(times.begin(), times.end(), slot.end_seconds);
    const bool key_on_end = end != times.begin() && end[-1] == slot.end_seconds;
    if (!key_on_end && end != times.end()) ++end;
    return {first - times.begin(), end - first};
}

inline double longest_slot_seconds(std::span<const TimeSlot> slots) {
    double longest = 0;
    for (const TimeSlot& slot : slots) longest = std::max<double>(longest, slot.end_seconds - slot.start_seconds);
    return longest;
}

}  // namespace cubewarp::broadcast
