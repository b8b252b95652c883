// Codes a run of translations or scales again on the lattice that they were decoded from, with no loss.
#pragma once

#include "encoder/codec/vectors/fit_vectors.hpp"

namespace cubewarp::broadcast {

// Keys that lie on no one lattice stay floats.
vectors::FittedTrack recode_vectors(std::vector<vectors::Key> keys);

}  // namespace cubewarp::broadcast
