// Chooses the moment to show. Every receiver runs the same time behind the server, so they all play in step.
#pragma once

#include "broadcast/client/receiver.hpp"

namespace cubewarp::broadcast {

// A receiver runs one longest block behind, since a block must be whole before it starts, and this much more for
// datagrams that are late. The protocol sets the figure, so that all receivers agree.
constexpr double jitter_seconds = 0.1;

struct Showing {
    std::size_t block;
    double seconds;  // In the clip.
};

// Nothing while the block that is due has not arrived; a viewer then holds its pose.
std::optional<Showing> showing_at(const Receiver& receiver, double now);

}  // namespace cubewarp::broadcast
