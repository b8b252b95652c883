// Quantises a fitted skin's keys, as coarsely as the tolerance lets each joint be.
#pragma once

#include <optional>

#include "encoder/codec/coded_track.hpp"
#include "encoder/codec/vectors/fit_vectors.hpp"
#include "encoder/skin/fit.hpp"

namespace cubewarp::skin {

// One joint in one take. Still takes are not coded.
struct Tracks {
    CodedTrack rotation;
    vectors::FittedTrack translation;
    std::optional<vectors::FittedTrack> scale;
};

struct CodedRig {
    Rig rig;                                  // With the keys that a player will see.
    std::vector<std::vector<Tracks>> tracks;  // By joint, then by take.
};

// Nothing if the fit leaves too little of the tolerance.
std::optional<CodedRig> code_rig(const Motion& motion, const Fit& fit, double tolerance, const Workers& workers);

}  // namespace cubewarp::skin
