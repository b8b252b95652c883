// A stream's blocks and columns, as its header lists them.
#pragma once

#include <algorithm>
#include <cstdint>
#include <span>
#include <utility>

namespace cubewarp::broadcast {

// Where in a block a column's keys are.
enum Source : std::uint8_t { residues, float_rotations, short_rotations, coded_vectors, source_count };

struct Slot {
    float start_seconds = 0, end_seconds = 0;
    float alone_seconds = 0;  // Later moments show a wavelet tile that comes with the next block.
    std::uint32_t size = 0;
};

// The last slot that starts at or before the time.
inline std::size_t slot_at(std::span<const Slot> slots, double seconds) {
    const auto after = std::upper_bound(slots.begin() + 1, slots.end(), seconds,
                                        [](double time, const Slot& slot) { return time < slot.start_seconds; });
    return static_cast<std::size_t>(after - slots.begin()) - 1;
}

// The first key and the number of keys that a slot needs: those in its span, and at each edge the nearest outside it
// unless one is on it. The first slot also takes any before zero, so that no key is left out.
inline std::pair<std::size_t, std::size_t> keys_of_slot(std::span<const float> times, const Slot& slot) {
    auto first =
        slot.start_seconds == 0 ? times.begin() : std::lower_bound(times.begin(), times.end(), slot.start_seconds);
    if (first != times.begin() && (first == times.end() || *first > slot.start_seconds)) --first;
    auto end = std::upper_bound(times.begin(), times.end(), slot.end_seconds);
    if (end != times.end() && (end == times.begin() || end[-1] < slot.end_seconds)) ++end;
    return {first - times.begin(), end - first};
}

inline double longest_slot_seconds(std::span<const Slot> slots) {
    double longest = 0;
    for (const Slot& slot : slots) longest = std::max<double>(longest, slot.end_seconds - slot.start_seconds);
    return longest;
}

}  // namespace cubewarp::broadcast
