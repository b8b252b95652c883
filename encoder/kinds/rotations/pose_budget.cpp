#include "encoder/kinds/rotations/pose_budget.hpp"

#include <algorithm>

#include "encoder/budget/clip_search.hpp"
#include "encoder/budget/pose_model.hpp"
#include "encoder/kinds/rotations/playback.hpp"

namespace cubewarp {
namespace {

constexpr double sampling_margin = 0.01;  // For the moments between sample times.
constexpr double instance_share = 0.1;

// Extra precision costs a constant track a few bits in all, and a moving one a few at every key.
constexpr double constant_share = 0.3;

std::vector<ClipJob> make_jobs(const Scene& scene, std::span<Track> tracks) {
    std::vector<ClipJob> jobs;
    for (const Clip& clip : scene.clips) {
        jobs.push_back(
            {jobs.size(), std::vector<Track*>(clip.samplers.size()), std::vector<bool>(clip.samplers.size())});
    }
    for (Track& track : tracks) {
        if (track.merged.kind != Kind::tracks) continue;
        for (const Use& use : track.merged.uses) jobs[use.owner].tracks[use.item] = &track;
    }
    return jobs;
}

// What a camera sees, or a light falls on, can be any distance away.
void set_ceilings(const Scene& scene, std::span<Track> tracks) {
    std::vector<bool> aims(scene.nodes.size());
    for (auto node = scene.parents_first.rbegin(); node != scene.parents_first.rend(); ++node) {
        aims[*node] = aims[*node] || scene.nodes[*node].has_camera_or_light;
        if (aims[*node] && scene.nodes[*node].parent != none) aims[scene.nodes[*node].parent] = true;
    }
    for (Track& track : tracks) {
        const auto unknown_reach = [&](const Use& use) { return use.node == none || aims[use.node]; };
        const bool posed = track.merged.kind == Kind::tracks && std::ranges::none_of(track.merged.uses, unknown_reach);
        track.ceiling_degrees = track.demand.bound_degrees = posed ? pose_ceiling_degrees : track.demand.bound_degrees;
    }
}

// How far an instance's vertices can be from its pivot.
double instance_reach(const Scene& scene, const Target& target, std::span<const double> scales) {
    double reach = 0;
    for (const Use& use : target.uses) {
        const Node& node = scene.nodes[use.owner];
        if (node.mesh == none) continue;
        double scale = scene.has(node.instance_scale, 3) ? 0 : 1;
        if (scale == 0) {
            for (const float factor : scene.accessors[node.instance_scale].read<float>())
                scale = std::max<double>(scale, std::abs(factor));
        }
        for (const Vec3& corner : bounding_corners(scene, use.owner))
            reach = std::max(reach, length(corner) * scale * scales[use.owner]);
    }
    return reach;
}

// Errors along a chain of joints add up like a random walk, so each joint starts with its share of the limit, over
// its reach.
void share_by_reach(const Scene& scene, std::span<const Body> bodies, std::span<const ClipJob> jobs, double limit,
                    const Workers& workers) {
    std::vector<std::vector<std::pair<Track*, double>>> bounds(jobs.size());
    workers.run("sharing the pose budget", jobs.size(), [&](std::size_t clip) {
        const PoseModel model(scene, scene.clips[clip], bodies, 8);
        std::vector<double> above(scene.nodes.size());
        for (const PoseModel::Joint& joint : model.joints()) {
            const Track* track = jobs[clip].tracks[joint.sampler];
            if (track != nullptr && track->range_degrees > 0) above[joint.node] = 1;
        }
        for (const std::size_t node : scene.parents_first) {
            if (scene.nodes[node].parent != none) above[node] += above[scene.nodes[node].parent];
        }
        std::vector<double> chain = above;
        for (auto node = scene.parents_first.rbegin(); node != scene.parents_first.rend(); ++node) {
            if (const std::size_t parent = scene.nodes[*node].parent; parent != none)
                chain[parent] = std::max(chain[parent], chain[*node]);
        }
        for (const PoseModel::Joint& joint : model.joints()) {
            const double share = limit / std::sqrt(std::max(1.0, chain[joint.node]));
            bounds[clip].emplace_back(jobs[clip].tracks[joint.sampler], degrees_per_radian * share / joint.reach);
        }
    });
    for (const auto& in_clip : bounds) {
        for (const auto& [track, degrees] : in_clip) {
            if (track != nullptr) track->demand.bound_degrees = std::min(track->demand.bound_degrees, degrees);
        }
    }
}

class Budget {
  public:
    Budget(const Scene& scene, std::span<Track> tracks, double distance, double reserved_share, const Workers& workers)
        : scene_(scene),
          tracks_(tracks),
          workers_(workers),
          bodies_(moving_bodies(scene)),
          jobs_(make_jobs(scene, tracks)),
          distance_(distance) {
        set_ceilings(scene, tracks);
        const bool instanced =
            std::ranges::any_of(tracks, [](const Track& track) { return track.merged.kind == Kind::instances; });
        pose_share_ = 1 - sampling_margin - reserved_share - (instanced ? instance_share : 0);
        share_by_reach(scene, bodies_, jobs_, limit(), workers);
        const std::vector<double> scales = instanced ? largest_scales(scene) : std::vector<double>();
        for (Track& track : tracks) {
            const double reach = track.merged.kind == Kind::instances ? instance_reach(scene, track.merged, scales) : 0;
            instance_reach_.push_back(reach);
            start_degrees_.push_back(
                std::min(track.demand.bound_degrees, degrees_per_radian * instance_share * distance / reach));
        }
    }

    // Tracks that clips share, and constants, which they may come to share, are fitted first and then held still.
    bool attempt(double tightening) {
        std::vector<char> own(tracks_.size());
        workers_.run("coding rotations", tracks_.size(), [&](std::size_t i) {
            Track& track = tracks_[i];
            const double start = start_degrees_[i];
            const bool constant = track.range_degrees <= constant_share * start / 2;
            const auto in_other_clip = [&](const Use& use) { return use.owner != track.merged.uses.front().owner; };
            own[i] = static_cast<char>(tightening > 0 && track.merged.kind == Kind::tracks && track.obstacle.empty() &&
                                       !constant && std::ranges::none_of(track.merged.uses, in_other_clip));
            track.demand.bound_degrees = start;
            track.constant = false;
            if (own[i] != 0) return;
            const bool small_share = constant && track.merged.kind == Kind::tracks;
            fit_to_bound(scene_, track, start * tightening * (small_share ? constant_share : 1));
        });
        share_constants(tracks_);

        std::size_t keys = 1;
        for (const Track& track : tracks_) keys += track.key_count;
        const int sweeps = static_cast<int>(std::clamp<std::size_t>(2'000'000 / keys, 2, 8));
        std::vector<char> met(jobs_.size());
        workers_.run("meeting the pose budget", jobs_.size(), [&](std::size_t clip) {
            ClipJob& job = jobs_[clip];
            for (std::size_t i = 0; i < job.tracks.size(); ++i) {
                job.own[i] =
                    job.tracks[i] != nullptr && own[static_cast<std::size_t>(job.tracks[i] - tracks_.data())] != 0;
            }
            met[clip] = static_cast<char>(tightening > 0 && search_clip(scene_, bodies_, job, limit(), sweeps));
        });
        return std::ranges::count(met, 0) == 0 && worst_instance().first <= distance_;
    }

    // Leaves every track on its finest grid.
    void refuse_if_unreachable() {
        attempt(0);
        std::vector<ErrorStats> errors(jobs_.size());
        workers_.run("posing", jobs_.size(), [&](std::size_t clip) {
            errors[clip] = clip_pose_error(scene_, clip, bodies_, jobs_[clip].tracks, 0);
        });
        auto [best, place] = worst_instance();
        for (const ErrorStats& error : errors) {
            if (error.largest / pose_share_ > best) best = error.largest / pose_share_, place = error.worst;
        }
        if (best > distance_) throw unreachable("--pose-error", distance_, best, none, describe(scene_, place));
    }

  private:
    double limit() const { return distance_ * pose_share_; }

    // The least distance that leaves instances their share.
    std::pair<double, Place> worst_instance() const {
        std::pair<double, Place> worst;
        for (std::size_t i = 0; i < tracks_.size(); ++i) {
            const double needed =
                tracks_[i].demand.bound_degrees / degrees_per_radian * instance_reach_[i] / instance_share;
            if (tracks_[i].coded && needed * (1 - 1e-9) > worst.first)
                worst = {needed * (1 - 1e-9), tracks_[i].merged.place()};
        }
        return worst;
    }

    const Scene& scene_;
    std::span<Track> tracks_;
    const Workers& workers_;
    std::vector<Body> bodies_;
    std::vector<ClipJob> jobs_;
    double distance_;
    double pose_share_ = 1;
    std::vector<double> start_degrees_, instance_reach_;  // By track.
};

}  // namespace

void fit_to_pose_error(const Scene& scene, std::span<Track> tracks, double distance, double reserved_share,
                       const Workers& workers) {
    Budget budget(scene, tracks, distance, reserved_share, workers);
    if (budget.attempt(1)) return;
    // Either the tracks that were held still take up too much, or nothing is fine enough.
    budget.refuse_if_unreachable();
    for (const double tightening : {0.5, 0.2, 0.05}) {
        if (budget.attempt(tightening)) return;
    }
    budget.attempt(0);
}

}  // namespace cubewarp
