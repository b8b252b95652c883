// A first-order model of one clip's pose error, quick enough to try thousands of codings against.
//
// A joint that is off by the small turn w moves each point p below it by w x (p - joint), and these moves add up.
// The points are probes: every node's origin, the outermost vertices of every bone, and a ball around each bare joint.
#pragma once

#include <span>
#include <vector>

#include "encoder/budget/probes.hpp"
#include "encoder/measure/pose_comparison.hpp"

namespace cubewarp {

// What the budgets of all clips share.
struct BudgetScene {
    BudgetScene(const Scene& source, const Tolerance& min_reach);

    const Scene& scene;
    PosePairing pairing;                    // Of the scene with itself.
    std::vector<std::vector<Vec3>> probes;  // By node, in its own space.
};

// The ways in which the clip must be played: as it is, and on the rest pose if that has more reach.
std::vector<Poser::Channels> ways_to_play(const Scene& scene, const Clip& clip);

class PoseModel {
  public:
    // One rotation channel.
    struct Joint {
        std::size_t node = none, sampler = none;
        std::size_t first_probe = 0, end_probe = 0;
        double reach = 0;  // The furthest that a probe below it ever is.
        Series origin;
        std::vector<Vec4> inverse_rotation;
        std::vector<Affine> to_world;  // Takes a turn from the parent's frame.
    };

    // Takes the clip's sample times, or an even choice of them if there are more than `most_times`.
    PoseModel(const BudgetScene& budget, const Clip& clip, const SampleTimes& samples, std::size_t most_times);

    std::span<const Joint> joints() const { return joints_; }

    // Of the clip's sample times, the share that it models.
    double share_of_times() const { return share_of_times_; }

    // By joint, from a weight for each: the greatest sum on any chain through it.
    std::vector<double> heaviest_chains(std::span<const double> weights) const;

    // The turn, in world space, from the joint's true rotations to these.
    Series turn_to(const Joint& joint, Curve rotations) const;

    // Over the joint's probes, as it would be if its turn went from one to the other. An empty `from` is no turn.
    Penalty penalty(const Joint& joint, const Series& from, const Series& to, double limit) const;
    void change(const Joint& joint, const Series& from, const Series& to);

    double largest_distance() const;

  private:
    struct LocalProbe {
        std::size_t node;
        Vec3 point;
    };

    std::vector<LocalProbe> lay_probes(const BudgetScene& budget, const Clip& clip);
    void record(const Scene& scene, const Poser& poser, std::span<const LocalProbe> local, std::span<Curve> curves,
                std::size_t time);

    std::vector<double> times_;  // Once for each way of playing the clip.
    double share_of_times_ = 1;
    std::vector<Joint> joints_;
    std::vector<Probe> probes_;
    std::vector<std::size_t> joint_slots_,
        parent_slots_;  // Among the moving nodes: of each joint, and of each one's parent.
};

}  // namespace cubewarp
