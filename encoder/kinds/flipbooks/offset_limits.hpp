// Turns bounds on what a player shows into limits on the offsets that morph targets hold.
#pragma once

#include <span>

#include "encoder/codec/vertices/motion.hpp"
#include "encoder/measure/flipbook/flipbook.hpp"

namespace cubewarp::wavelet {

// Each returns false if the bound leaves no room. `bases` are the values that the offsets are added to.

// A player blends offsets linearly, so a limit that holds at frames holds between them.
bool limit_positions(const flipbook::Flipbook& book, std::span<const Float3> bases, double distance, Motion& motion);

// A blend of two normals is shorter than either, so the same error turns it further. Each offset's limit follows from
// the shortest blend that it takes part in.
bool limit_normals(const Scene& scene, const flipbook::Flipbook& book, std::span<const Float3> bases, double degrees,
                   Motion& motion);

}  // namespace cubewarp::wavelet
