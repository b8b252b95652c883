// One clip, ready to be sent: its header and its blocks.
#pragma once

#include <string>
#include <vector>

#include "broadcast/protocol/datagram.hpp"
#include "broadcast/server/blocks.hpp"

namespace cubewarp::broadcast {

// Shorter blocks start sooner but repeat more. docs/broadcast.md has the bit rates.
constexpr double default_block_seconds = 0.5;

// A place in a stream: one datagram of one loop.
struct Position {
    std::uint64_t loop = 0;
    std::size_t block = 0, part = 0;
};

struct ClipStream {
    std::string file, clip;
    std::uint32_t id = 0;  // The number that its datagrams carry.
    Json manifest;
    Bytes model;  // A GLB without animations. The header is the manifest and this.
    std::vector<TimeSlot> slots;
    std::vector<ClipBlock> blocks;  // By slot.

    // Since the first loop began. A block's parts are spread evenly over its span.
    double due_seconds(const Position& position) const;
    std::vector<std::uint8_t> datagram(const Position& position) const;
    Position after(Position position) const;

    // Of one loop's datagrams.
    std::size_t loop_bytes() const;
};

// One for each clip, numbered from `first_id`. Throws if the model has none.
std::vector<ClipStream> make_clip_streams(const Document& document, const std::string& file, std::uint32_t first_id,
                                          double block_seconds = default_block_seconds);

}  // namespace cubewarp::broadcast
