// Codes a run of translations or scales again on the lattice that they were decoded from, with no loss.
#pragma once

#include "encoder/codec/vectors/fit_vectors.hpp"

namespace cubewarp::vectors {

// Keys that lie on no one lattice stay floats.
FittedTrack recode_vectors(std::vector<Float3> keys);

}  // namespace cubewarp::vectors
