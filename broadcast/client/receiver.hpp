// Gathers datagrams into blocks, and follows the server's clock. It has no sockets and reads no clock itself.
#pragma once

#include <map>
#include <optional>

#include "broadcast/client/recording.hpp"

namespace cubewarp::broadcast {

class Receiver {
  public:
    explicit Receiver(Recording recording) : recording_(std::move(recording)) {}

    // `now` is in seconds, on any steady clock. Returns whether the bytes are a sound datagram of this stream.
    // A block is the same in every loop, so its parts add up across loops.
    bool accept(std::span<const std::uint8_t> bytes, double now);

    // The seconds since the stream's first loop began; nothing until a datagram has come.
    std::optional<double> stream_clock(double now) const {
        return offset_ ? std::optional(now - *offset_) : std::nullopt;
    }

    const Recording& recording() const { return recording_; }

  private:
    struct Partial {
        std::vector<std::uint8_t> bytes;
        std::vector<bool> has_part;
    };

    Recording recording_;
    std::map<std::size_t, Partial> partials_;  // By block.
    std::optional<double> offset_;             // Our clock, less the stream's.
    double last_heard_ = 0;
};

}  // namespace cubewarp::broadcast
