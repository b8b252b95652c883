#include "broadcast/client/playout.hpp"

#include <cmath>

namespace cubewarp::broadcast {

std::optional<Showing> showing_at(const Receiver& receiver, double now) {
    const Recording& recording = receiver.recording();
    const auto slots = recording.slots();
    const double clock = receiver.stream_clock(now).value_or(0) - longest_slot_seconds(slots) - jitter_seconds;
    if (clock < 0) return std::nullopt;
    const double seconds = std::fmod(clock, slots.back().end_seconds);
    const std::size_t block = slot_at(slots, seconds);
    if (!recording.has(block)) return std::nullopt;
    const bool has_next = block + 1 == slots.size() || recording.has(block + 1);
    return Showing{block, has_next ? seconds : std::min<double>(seconds, slots[block].alone_seconds)};
}

}  // namespace cubewarp::broadcast
