#include "encoder/kinds/rotations/pose_budget.hpp"

#include <algorithm>

#include "encoder/budget/clip_search.hpp"
#include "encoder/budget/pose_model.hpp"

namespace cubewarp {
namespace {

// What instances aim for, since they are few beside keys and their precision is cheap. They take more if they must.
constexpr double instance_share = 0.1;

// Extra precision costs a constant track a few bits in all, and a moving one a few at every key.
constexpr double constant_share = 0.3;

std::vector<ClipJob> make_jobs(const Scene& scene, std::span<RotationTrack> tracks, const Workers& workers) {
    std::vector<std::optional<ClipJob>> made(scene.clips.size());
    workers.run("sharing the pose budget", made.size(), [&](std::size_t clip) { made[clip].emplace(scene, clip); });
    std::vector<ClipJob> jobs;
    jobs.reserve(made.size());
    for (std::optional<ClipJob>& job : made) jobs.push_back(std::move(*job));
    for (RotationTrack& track : tracks) {
        if (!track.merged.is_track()) continue;
        for (const Use& use : track.merged.uses) {
            jobs[use.slot.owner].tracks[use.slot.item] = &track;
            jobs[use.slot.owner].modelled[use.slot.item] = true;
        }
    }
    return jobs;
}

void set_ceilings(const BudgetScene& budget, std::span<RotationTrack> tracks, double distance) {
    for (RotationTrack& track : tracks) {
        double ceiling = HUGE_VAL;
        for (const Use& use : track.merged.uses)
            ceiling = std::min(ceiling, budget.ceiling_degrees(use.node, distance, track.demand.bound_degrees));
        track.ceiling_degrees = track.demand.bound_degrees = ceiling;
    }
}

// How far an instance's vertices can be from its pivot.
double instance_reach(const Scene& scene, const Target& target, std::span<const double> scales) {
    double reach = 0;
    for (const Use& use : target.uses) {
        const Node& node = scene.nodes[use.slot.owner];
        if (node.mesh == none) continue;
        double scale = 1;
        if (scene.has(node.instance_scale, 3)) {
            scale = 0;
            for (const float factor : scene.accessors[node.instance_scale].read<float>())
                scale = std::max<double>(scale, std::abs(factor));
        }
        for (const Vec3& corner : bounding_corners(scene, use.slot.owner))
            reach = std::max(reach, length(corner) * scale * scales[use.slot.owner]);
    }
    return reach;
}

// The budget's jobs hold rotation tracks alone.
RotationTrack* track_of(const ClipJob& job, std::size_t sampler) {
    return static_cast<RotationTrack*>(job.tracks[sampler]);
}

void set_first_bounds(const BudgetScene& budget, std::span<const ClipJob> jobs, double limit, const Workers& workers) {
    std::vector<std::vector<FirstBound>> bounds(jobs.size());
    workers.run("sharing the pose budget", jobs.size(), [&](std::size_t clip) {
        const auto turns = [&](std::size_t sampler, double /*reach*/) {
            return track_of(jobs[clip], sampler)->range_degrees > 0;
        };
        bounds[clip] = share_by_reach(budget, jobs[clip], limit, turns);
    });
    for (std::size_t clip = 0; clip < jobs.size(); ++clip) {
        for (const FirstBound& first : bounds[clip]) {
            double& degrees = track_of(jobs[clip], first.sampler)->demand.bound_degrees;
            degrees = std::min(degrees, degrees_per_radian * first.bound);
        }
    }
}

class Budget {
  public:
    Budget(const Scene& scene, std::span<RotationTrack> tracks, const PoseGoal& goal, const Workers& workers)
        : budget_(scene, {goal.min_reach}),
          tracks_(tracks),
          workers_(workers),
          jobs_(make_jobs(scene, tracks, workers)),
          distance_(goal.distance),
          usable_share_(1 - sampling_margin - goal.reserved_share) {
        set_ceilings(budget_, tracks, distance_);
        const bool instanced = std::ranges::any_of(
            tracks, [](const RotationTrack& track) { return track.merged.topic == Topic::instances; });
        instances_move_ = instanced && std::ranges::any_of(budget_.pairing.bodies, [&](const Body& body) {
                              return scene.nodes[body.node()].instanced();
                          });
        set_first_bounds(budget_, jobs_, limit_for_clips(0), workers);

        const std::vector<double> scales = instanced ? largest_scales(scene) : std::vector<double>();
        for (RotationTrack& track : tracks) {
            const double reach =
                track.merged.topic == Topic::instances ? instance_reach(scene, track.merged, scales) : 0;
            instance_reach_.push_back(reach);
            start_degrees_.push_back(
                std::min(track.demand.bound_degrees, degrees_per_radian * instance_share * distance_ / reach));
        }
    }

    // Tracks that clips share, and constants, which they may come to share, are fitted first and then held still.
    // They get `tightening` times their first bounds. With 0, every track takes its finest grid and none is searched.
    bool attempt(double tightening) {
        std::vector<char> own(tracks_.size());
        workers_.run("coding rotations", tracks_.size(), [&](std::size_t i) {
            RotationTrack& track = tracks_[i];
            const double start = start_degrees_[i];
            const bool constant = track.range_degrees <= constant_share * start / 2;
            const auto in_other_clip = [&](const Use& use) {
                return use.slot.owner != track.merged.uses.front().slot.owner;
            };
            own[i] = static_cast<char>(tightening > 0 && track.merged.is_track() && track.obstacle.empty() &&
                                       !constant && std::ranges::none_of(track.merged.uses, in_other_clip));
            track.demand.bound_degrees = start;
            track.constant = false;
            if (own[i] != 0) return;
            const bool small_share = constant && track.merged.is_track();
            track.fit(start * tightening * (small_share ? constant_share : 1));
        });
        share_constants(tracks_);

        std::size_t keys = 0;
        for (const RotationTrack& track : tracks_) keys += track.merged.key_count;
        const int sweeps = sweeps_for(keys);
        const double shift = worst_instance().first;
        const double limit = limit_for_clips(shift);
        if (tightening == 0 || shift > usable_share_ * distance_ || limit <= 0) return false;
        std::vector<char> met(jobs_.size());
        workers_.run("meeting the pose budget", jobs_.size(), [&](std::size_t clip) {
            ClipJob& job = jobs_[clip];
            for (std::size_t i = 0; i < job.tracks.size(); ++i) {
                job.own[i] =
                    job.tracks[i] != nullptr && own[static_cast<std::size_t>(track_of(job, i) - tracks_.data())] != 0;
            }
            met[clip] = static_cast<char>(search_clip(budget_, job, limit, sweeps));
        });
        return std::ranges::count(met, 0) == 0;
    }

    // Leaves every track on its finest grid.
    void refuse_if_unreachable() {
        attempt(0);
        std::vector<ErrorStats> errors(jobs_.size());
        workers_.run("posing", jobs_.size(),
                     [&](std::size_t clip) { errors[clip] = clip_pose_error(budget_, jobs_[clip], 0); });
        auto [needed, place] = worst_instance();
        const double shift = instances_move_ ? needed : 0;
        for (const ErrorStats& error : errors) {
            if (!(error.largest + shift > needed)) continue;
            needed = error.largest + shift;
            place = error.worst;
        }
        if (needed > usable_share_ * distance_)
            throw Unreachable(&Limits::pose, needed / usable_share_, none, describe(budget_.scene, place));
    }

  private:
    // An instance's error adds to its node's, if a clip moves that.
    double limit_for_clips(double instance_shift) const {
        return usable_share_ * distance_ - (instances_move_ ? std::max(instance_shift, instance_share * distance_) : 0);
    }

    // The furthest that the bound of any instance lets it stray.
    std::pair<double, Place> worst_instance() const {
        std::pair<double, Place> worst;
        for (std::size_t i = 0; i < tracks_.size(); ++i) {
            const double shift = tracks_[i].demand.bound_degrees / degrees_per_radian * instance_reach_[i];
            if (tracks_[i].coded && shift > worst.first) worst = {shift, tracks_[i].merged.place()};
        }
        return worst;
    }

    BudgetScene budget_;
    std::span<RotationTrack> tracks_;
    const Workers& workers_;
    std::vector<ClipJob> jobs_;
    double distance_, usable_share_;
    bool instances_move_ = false;
    std::vector<double> start_degrees_, instance_reach_;  // By track.
};

}  // namespace

void fit_to_pose_error(const Scene& scene, std::span<RotationTrack> tracks, const PoseGoal& goal,
                       const Workers& workers) {
    Budget budget(scene, tracks, goal, workers);
    if (budget.attempt(1)) return;
    // Either the tracks that were held still take up too much, or nothing is fine enough.
    budget.refuse_if_unreachable();
    for (const double tightening : {0.5, 0.2, 0.05}) {
        if (budget.attempt(tightening)) return;
    }
    budget.attempt(0);
}

}  // namespace cubewarp
