#include "broadcast/client/receiver.hpp"

#include "broadcast/protocol/datagram.hpp"

namespace cubewarp::broadcast {

bool Receiver::accept(std::span<const std::uint8_t> bytes, double now) {
    const std::optional<Datagram> datagram = read_datagram(bytes);
    const auto slots = recording_.slots();
    if (!datagram || datagram->stream != recording_.stream() || datagram->block >= slots.size()) return false;
    if (datagram->block_size != slots[datagram->block].size) return false;

    // The quickest datagram shows the true offset best. Old ones fade, since two machines' clocks drift apart.
    constexpr double greatest_drift = 5e-4;  // 500 parts in a million, the most that NTP will correct.
    const double offset = now - 1e-6 * static_cast<double>(datagram->clock_microseconds);
    offset_ = offset_ ? std::min(offset, *offset_ + greatest_drift * (now - last_heard_)) : offset;
    last_heard_ = now;
    if (recording_.has(datagram->block)) return true;

    // read_datagram() has checked that the part lies within the block.
    Partial& partial = partials_[datagram->block];
    partial.bytes.resize(datagram->block_size);
    partial.has_part.resize(part_count(datagram->block_size));
    std::ranges::copy(datagram->data, &partial.bytes[datagram->part * part_size]);
    partial.has_part[datagram->part] = true;
    if (std::find(partial.has_part.begin(), partial.has_part.end(), false) != partial.has_part.end()) return true;
    const bool sound = recording_.add(datagram->block, partial.bytes);
    partials_.erase(datagram->block);
    return sound;
}

}  // namespace cubewarp::broadcast
