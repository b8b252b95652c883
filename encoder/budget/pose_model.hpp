// A first-order model of one clip's pose error, quick enough to try thousands of codings against.
//
// A joint that is off by the small turn w moves each point p below it by w x (p - joint), and these moves add up.
// The points are probes: every node's origin, and the outermost vertices of every bone.
#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "decoder/scene/scene.hpp"
#include "encoder/budget/probes.hpp"
#include "encoder/measure/body.hpp"

namespace cubewarp {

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
    PoseModel(const Scene& scene, const Clip& clip, std::span<const Body> bodies, std::size_t most_times);

    std::span<const Joint> joints() const { return joints_; }

    // The turn, in world space, from the joint's true rotations to these.
    Series turn_to(const Joint& joint, Curve rotations) const;

    // Over the joint's probes, as it would be if its turn went from one to the other. An empty `from` is no turn.
    Penalty penalty(const Joint& joint, const Series& from, const Series& to, double limit) const;

    void change(const Joint& joint, const Series& from, const Series& to);
    double largest_distance() const;

  private:
    std::vector<double> times_;
    std::vector<Joint> joints_;
    std::vector<Probe> probes_;
};

}  // namespace cubewarp
