// What the pose budgets of all the clips of a scene share.
#pragma once

#include <map>
#include <vector>

#include "encoder/measure/pose_comparison.hpp"

namespace cubewarp {

// What a budget leaves for the moments between its sample times, and for another decoder's last digits.
constexpr double sampling_margin = 0.01;

struct BudgetScene {
    // The rules must have a reach.
    BudgetScene(const Scene& source, const PoseRules& rules);

    // The most that a node's rotation may be off, however little it carries, under a budget of `limit` in its units.
    // What a camera sees, or a light falls on, can be any distance away, so above those it is `unknown_reach_degrees`.
    double ceiling_degrees(std::size_t node, double limit, double unknown_reach_degrees) const;

    const Scene& scene;
    PosePairing pairing;                    // Of the scene with itself.
    std::vector<std::vector<Vec3>> probes;  // By node, in its own space.
    // By node whose weights are animated: some vertices that stand for all, each with its offset in every target.
    std::map<std::size_t, std::vector<std::vector<Vec3>>> morphed;
    std::vector<bool> aims;  // By node: whether it turns a camera or a light.
};

// The ways in which the clip must be played: as it is, and on the rest pose if that has more reach.
std::vector<Poser::Channels> ways_to_play(const Scene& scene, const Clip& clip);

}  // namespace cubewarp
