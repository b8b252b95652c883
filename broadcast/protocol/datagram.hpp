// One part of a block, as it travels. extension-spec/broadcast.md defines everything in this folder.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

namespace cubewarp::broadcast {

constexpr unsigned protocol_version = 1;

// Well within any link's limit, so a datagram is never split on the way.
constexpr std::size_t max_datagram_size = 512;
constexpr std::size_t datagram_header_size = 44;
constexpr std::size_t part_size = max_datagram_size - datagram_header_size;
constexpr std::size_t max_block_size = 65535 * part_size;  // Parts are counted in 16 bits.

constexpr std::size_t part_count(std::size_t block_size) {
    return (block_size + part_size - 1) / part_size;
}

struct Datagram {
    std::uint32_t stream = 0, block = 0, block_size = 0, frames = 0;
    std::uint16_t part = 0;
    float start_seconds = 0, end_seconds = 0;
    std::uint64_t clock_microseconds = 0;  // When it was due to be sent, since the stream's first loop began.
    std::span<const std::uint8_t> data;
};

std::vector<std::uint8_t> write_datagram(const Datagram& datagram);

// Nothing if it is damaged, or of another protocol. Safe on any bytes, which the result refers to.
std::optional<Datagram> read_datagram(std::span<const std::uint8_t> bytes);

}  // namespace cubewarp::broadcast
