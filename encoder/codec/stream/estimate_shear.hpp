// Chooses a curve's shear from its keys, before they are quantised.
#pragma once

#include <span>

#include "encoder/codec/stream/fit_curve.hpp"

namespace cubewarp::stream {

// The shear that best explains the quieter axes by the busier ones, with shares only if they look worth their bits.
// `step_x` is about how far one residual step moves x.
Shear estimate_shear(std::span<const CurveTarget> targets, double step_x, Schedules& schedules);

}  // namespace cubewarp::stream
