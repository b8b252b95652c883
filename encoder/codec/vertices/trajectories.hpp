// Finds a motion's distinct trajectories, and lists them so that neighbours move alike.
#pragma once

#include <cstdint>
#include <vector>

#include "encoder/codec/vertices/motion.hpp"
#include "encoder/support/workers.hpp"

namespace cubewarp::wavelet {

// The vertices that have the same offset in every frame, in rising order. They are coded once, so a seam stays closed.
using Trajectory = std::vector<std::uint32_t>;

// Vertices whose offsets are all zero are in none, and so stay exactly still.
std::vector<Trajectory> order_trajectories(const Motion& motion, const Workers& workers);

}  // namespace cubewarp::wavelet
