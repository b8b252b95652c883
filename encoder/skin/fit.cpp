// Keys are easy to fit when the weights are known, and weights when the keys are, so the fit alternates between the
// two. That only lowers the error so far. When a round of it leaves the goal out of reach, the joints of the worst
// points get more freedom: to scale, to split in two, or at last to give a point a joint of its own.
#include "encoder/skin/fit.hpp"

#include <map>
#include <numeric>

#include "encoder/skin/grow.hpp"
#include "encoder/skin/transforms.hpp"
#include "encoder/skin/weights.hpp"

namespace cubewarp::skin {
namespace {

// The rest is for the keys. A smaller share takes more joints, and a larger one more bits for each.
constexpr double fit_share = 0.75;

// Passes of k-means, with one joint for each point. Greedy growth leaves the first clusters too large.
constexpr int balancing_passes = 3;

// A new joint starts as a copy of its parent, and needs a few passes to show what it is worth.
constexpr int passes_in_a_round = 3;

// Rounds without progress, in the error or in the number of joints, before the fit settles for its best.
constexpr int patience = 5;

// A round is progress only if the error falls below this share of the best so far. Otherwise a fit could creep for
// ever.
constexpr double progress_ratio = 0.98;

// Errors above this share of the goal gain emphasis, so that a point is pushed inside the goal and not just up to it.
constexpr double emphasis_from = 0.8;

// The share of the joints that change in a round: so much for each factor of e between the error and the goal, up to a
// limit. Joints are never merged, so it is better to take another round than to add too many.
constexpr double pace_per_log_error = 0.2;
constexpr double fastest_pace = 0.5;

// A point was helped if its error fell below this share. One failure may be its neighbours' doing, so it takes two.
constexpr double helped_ratio = 0.9;
constexpr int most_failures = 2;

class Fitter {
  public:
    Fitter(const Motion& motion, double tolerance, std::size_t most_joints, const Workers& workers)
        : motion_(motion),
          tolerance_(tolerance),
          goal_(fit_share * tolerance),
          most_joints_(most_joints),
          workers_(workers),
          emphasis_(motion.paths.size(), BlockFloats::Ones()),
          // Half of the joints are kept for splitting.
          rig_(grow_clusters(motion, tolerance, (most_joints + 1) / 2)) {
        for (int pass = 0; pass < balancing_passes; ++pass) alternate(1);
        errors_ = survey(motion_, rig_, tolerance_, workers_);
    }

    Fit run(Progress* progress) {
        Fit best{rig_, errors_};
        const double start = errors_.worst;
        std::size_t most_seen = 0;
        int idle_rounds = 0;
        while (errors_.worst > goal_ && idle_rounds < patience) {
            const double before = errors_.worst;
            const double record = best.errors.worst;
            for (int pass = 0; pass < passes_in_a_round && errors_.worst > goal_; ++pass) {
                alternate(most_weights);
                const double level = std::max(emphasis_from * goal_, errors_.worst / 2);
                errors_ = survey(motion_, rig_, tolerance_, workers_, &emphasis_, level);
                if (errors_.worst < best.errors.worst) best = {rig_, errors_};
            }
            // Another round like this one may be enough, and is cheaper than a joint.
            const bool nearly_there = errors_.worst * errors_.worst <= goal_ * before;
            if (!nearly_there) add_freedom();
            const bool progressed = best.errors.worst < progress_ratio * record || rig_.joints.size() > most_seen;
            idle_rounds = progressed ? 0 : idle_rounds + 1;
            most_seen = std::max(most_seen, rig_.joints.size());
            if (progress != nullptr) {
                const double way = std::log(start / best.errors.worst) / std::log(start / goal_);
                progress->done = way > 0 ? static_cast<std::size_t>(std::min(way, 1.0) * 100) : 0;
            }
        }
        return best;
    }

  private:
    void alternate(std::size_t weights_per_point) {
        fit_transforms(motion_, tolerance_, emphasis_, rig_, workers_);
        fit_weights(motion_, tolerance_, emphasis_, weights_per_point, rig_, workers_);
        rig_.drop_idle_joints();
    }

    // Lets the joints that lead the worst points scale, or splits them. The nearer the goal, the fewer at a time.
    void add_freedom() {
        const auto members = rig_.members(motion_);
        const double pace = std::min(fastest_pace, pace_per_log_error * std::log(errors_.worst / goal_));
        auto changes = 1 + static_cast<std::size_t>(pace * static_cast<double>(members.size()));

        std::vector<std::size_t> points(motion_.point_count());
        std::iota(points.begin(), points.end(), 0);
        std::ranges::stable_sort(points, {}, [&](std::size_t point) { return -errors_.by_point[point].distance; });
        std::vector<bool> touched(members.size());
        for (const std::size_t point : points) {
            if (changes == 0 || errors_.by_point[point].distance <= std::max(goal_, errors_.worst / 2)) break;
            const std::size_t joint = errors_.by_point[point].culprit;
            if (touched[joint] || rig_.joints[joint].reserved) continue;
            touched[joint] = true;
            if (is_stubborn(point)) {
                reserve_joint(joint, point);
            } else if (!try_scale(motion_, emphasis_, members[joint], joint, rig_)) {
                split(joint, members[joint], point);
            }
            --changes;
        }
    }

    // Notes one more attempt to help the point, and says whether too many have failed.
    bool is_stubborn(std::size_t point) {
        Attempts& attempts = attempts_[point];
        const double distance = errors_.by_point[point].distance;
        if (distance > helped_ratio * attempts.distance) ++attempts.failures;
        attempts.distance = distance;
        return attempts.failures >= most_failures;
    }

    // A joint of its own follows a point exactly, so with enough joints every fit succeeds.
    void reserve_joint(std::size_t like, std::size_t point) {
        if (rig_.joints.size() >= most_joints_) return;
        rig_.bindings[point] = Binding::rigid(rig_.joints.size());
        rig_.joints.push_back(rig_.joints[like]);
        rig_.joints.back().reserved = true;
    }

    // A copy of the joint takes over the members that are nearer to the point than to the joint, in the frame where
    // the point is worst. So nothing moves until the next fit.
    void split(std::size_t joint, std::span<const Member> members, std::size_t point) {
        if (rig_.joints.size() >= most_joints_) return;
        const auto copy = static_cast<std::uint16_t>(rig_.joints.size());
        rig_.joints.push_back(rig_.joints[joint]);
        const std::size_t frame = errors_.by_point[point].frame;
        const Vec3 centre = rig_.joints[joint].key(frame).translation;
        for (const Member& member : members) {
            const Vec3 at = motion_.at(member.point, frame);
            const bool nearer = length(minus(at, motion_.at(point, frame))) < length(minus(at, centre));
            if (!nearer && member.point != point) continue;
            for (Influence& on : rig_.bindings[member.point].used()) {
                if (on.joint == joint) on.joint = copy;
            }
        }
    }

    struct Attempts {
        double distance = HUGE_VAL;  // At the last one.
        int failures = 0;
    };

    const Motion& motion_;
    double tolerance_, goal_;
    std::size_t most_joints_;
    const Workers& workers_;
    Emphasis emphasis_;
    Rig rig_;
    Survey errors_;
    std::map<std::size_t, Attempts> attempts_;  // By point.
};

}  // namespace

Fit fit_rig(const Motion& motion, double tolerance, std::size_t most_joints, const Workers& workers,
            Progress* progress) {
    assert(most_joints > 0);
    Workers(1, progress).announce("fitting a skin", 100);
    Fit fit = Fitter(motion, tolerance, most_joints, workers).run(progress);
    if (fit.errors.worst <= fit_share * tolerance || motion.point_count() > most_joints) return fit;

    // The points share no motion, but there is a joint for each.
    fit.rig = {};
    for (std::size_t point = 0; point < motion.point_count(); ++point) {
        fit.rig.joints.emplace_back(motion.rest[point], motion.block_count);
        fit.rig.bindings.push_back(Binding::rigid(point));
    }
    fit_transforms(motion, tolerance, Emphasis(motion.paths.size(), BlockFloats::Ones()), fit.rig, workers);
    fit.errors = survey(motion, fit.rig, tolerance, workers);
    return fit;
}

}  // namespace cubewarp::skin
