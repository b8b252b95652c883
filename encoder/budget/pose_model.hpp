// A first-order model of one clip's pose error, quick enough to try thousands of codings against.
//
// A joint that is off by the small turn w moves each point p below it by w x (p - joint). An error in a translation
// shifts those points, and one in a scale stretches them. These moves add up. The points are probes: every node's
// origin, the outermost vertices of every bone, and a ball around each bare joint.
#pragma once

#include <span>
#include <vector>

#include "encoder/budget/budget_scene.hpp"
#include "encoder/budget/probes.hpp"

namespace cubewarp {

class PoseModel {
  public:
    // One channel.
    struct Driver {
        Channel channel;
        std::size_t first_probe = 0, end_probe = 0;
        double reach = 0;  // The most that an error of 1 in it ever moves a probe. A rotation's is in radians.
        Series origin = {};
        std::vector<Vec4> truth = {};       // By time: its value, or the inverse of a rotation. Not for weights.
        std::vector<Affine> to_world = {};  // By time: from its own error to the model's units.
        std::span<const std::vector<Vec3>> morphed = {};  // For weights.
    };

    // Takes the clip's sample times, or an even choice of them if there are more than `most_times`. `wanted` is by
    // sampler.
    PoseModel(const BudgetScene& budget, const Clip& clip, const std::vector<bool>& wanted, const SampleTimes& samples,
              std::size_t most_times);

    std::span<const Driver> drivers() const { return drivers_; }

    std::span<const Probe> probes_of(const Driver& driver) const {
        return std::span(probes_).subspan(driver.first_probe, driver.end_probe - driver.first_probe);
    }
    std::span<const double> times() const { return times_; }

    // Of the clip's sample times, the share that it models.
    double share_of_times() const { return share_of_times_; }

    // By driver, from a weight for each: the greatest sum on any chain through it.
    std::vector<double> heaviest_chains(std::span<const double> weights) const;

    // The error in world space, if the channel were played from this output.
    Series error_of(const Driver& driver, const Accessor& output) const;

    // Over the driver's probes, as it would be if its error went from one to the other. An empty `from` is no error.
    Penalty penalty(const Driver& driver, const Series& from, const Series& to, double limit) const;
    void change(const Driver& driver, const Series& from, const Series& to);

    double largest_distance() const;

  private:
    struct LocalProbe {
        std::size_t node;
        Vec3 point;
    };

    std::vector<LocalProbe> lay_probes(const std::vector<bool>& wanted);
    void record(const Poser& poser, Poser::Channels way, std::span<const LocalProbe> local, std::span<Curve> curves);
    Series weights_error(const Driver& driver, Curve other) const;

    const BudgetScene& budget_;
    const Clip& clip_;

    std::vector<double> times_;  // Once for each way of playing the clip.
    double share_of_times_ = 1;
    std::vector<Driver> drivers_;
    std::vector<Probe> probes_;
    std::vector<std::size_t> driver_slots_,
        parent_slots_;  // Among the moving nodes: of each driver, and of each one's parent.
};

}  // namespace cubewarp
