// One clip, ready to be sent: its header and its blocks.
#pragma once

#include <string>
#include <vector>

#include "broadcast/protocol/datagram.hpp"
#include "broadcast/server/blocks.hpp"

namespace cubewarp::broadcast {

constexpr double default_block_seconds = 0.5;

// A place in a stream: one datagram of one loop.
struct Position {
    std::uint64_t loop = 0;
    std::size_t block = 0, part = 0;
};

struct Programme {
    std::string file, clip;
    std::uint32_t stream = 0;
    Json manifest;
    Bytes model;
    std::vector<Slot> slots;
    std::vector<Block> blocks;

    // Since the first loop began. A block's parts are spread evenly over its span.
    double due_seconds(const Position& position) const;
    std::vector<std::uint8_t> datagram(const Position& position) const;
    Position after(Position position) const;

    // Of one loop's datagrams.
    std::size_t loop_bytes() const;
};

// One for each clip, with streams numbered from `first_stream`. Throws if the model has none.
std::vector<Programme> make_programmes(const Document& document, const std::string& file, std::uint32_t first_stream,
                                       double block_seconds = default_block_seconds);

}  // namespace cubewarp::broadcast
