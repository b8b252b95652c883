// Bounds each point's error at every moment, and not only at the frames.
//
// A flipbook moves a point along a straight line between two frames, and a joint that turns moves it along an arc. The
// error is computed at the frames and half way between. In each half it can exceed its ends by no more than a 32nd of
// the arc's second derivative, which is at most θ² |S v| + 2 θ |ΔS v| for a turn of θ and a scale of S.
#pragma once

#include "encoder/skin/rig.hpp"

namespace cubewarp::skin {

struct PointError {
    float distance = 0;
    std::uint32_t frame = 0;    // At which, or after which, the point strays furthest.
    std::uint16_t culprit = 0;  // The joint whose arc is most of that distance, or else the strongest.
};

struct Survey {
    std::vector<PointError> by_point;
    double worst = 0;
};

// A normal that is at its bound counts as a point that is at `tolerance`. Normals are measured at the frames.
// With `emphasis`, it also raises that where the error is above `level`, and lowers it elsewhere.
Survey survey(const Motion& motion, const Rig& rig, double tolerance, const Workers& workers,
              Emphasis* emphasis = nullptr, double level = 0);

}  // namespace cubewarp::skin
