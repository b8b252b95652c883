#include "encoder/kinds/clips/clip_budget.hpp"

#include <algorithm>
#include <map>

#include "decoder/scene/hierarchy.hpp"
#include "encoder/budget/clip_search.hpp"
#include "encoder/kinds/clips/steer_clip.hpp"
#include "encoder/measure/flipbook/flipbook.hpp"
#include "encoder/measure/levers.hpp"

namespace cubewarp {
namespace {

// For what turns a camera, a light or a flipbook's normals. It is what `encode` gives every rotation.
constexpr double steady_degrees = 0.05;

// A scale keeps this share of its smallest component, and a weight this much, however little they move: both also turn
// normals, by about a quarter of a degree at these.
constexpr double coarsest_scale_share = 0.004;
constexpr double coarsest_weight = 0.004;

// A clip that moves a flipbook leaves most of the tolerance to its vertices, which have far more bits.
constexpr double share_beside_flipbook = 0.4;

// Extra precision costs a constant a few bits in all, and a moving track a few at every key. So a track that stays
// within this share of its first bound is a constant, and is held to that.
constexpr double still_share = 0.2;

// A constant whose error is under this share of the limit is left out of the model, as most are.
constexpr double negligible_share = 0.005;

// If the constants take too much, they are held to less. With 0 every track stays exact.
constexpr std::array tightenings{1.0, 0.25, 0.03, 0.0};

}  // namespace

ClipEffort ClipEffort::for_clip(std::size_t keys_in_file, std::size_t longest_track) {
    // Each takes about a second of one core for this many keys in all, and gains little after the last sweep here.
    const auto sweeps = [&](std::size_t affordable_keys, std::size_t fewest, std::size_t most) {
        return static_cast<int>(std::clamp(affordable_keys / (keys_in_file + 1), fewest, most));
    };
    // Steering saves a seventh on the long, dense tracks of motion capture, and about 3% on short clips that were
    // keyed.
    constexpr std::size_t long_track = 200;
    return {sweeps(240'000, 2, 8), longest_track >= long_track ? sweeps(160'000, 1, 6) : sweeps(60'000, 0, 4)};
}

ClipBudget::ClipBudget(const Scene& scene, const PoseRules& rules)
    : budget_(scene, rules), levers_(translation_levers(scene)), moves_flipbook_(scene.nodes.size()) {
    for (const flipbook::Flipbook& book : flipbook::find_flipbooks(scene).found) {
        for (const std::size_t node : book.nodes) moves_flipbook_[node] = true;
    }
    moves_flipbook_ = with_ancestors(scene, std::move(moves_flipbook_));
}

double ClipBudget::ceiling_of(const ClipTrack& track, double limit) const {
    const clips::SourceKeys& keys = track.source();
    if (keys.property == clips::Property::weights) return coarsest_weight;
    double ceiling = HUGE_VAL;
    if (keys.property == clips::Property::scale) {
        for (const float part : keys.values) {
            if (part != 0) ceiling = std::min(ceiling, coarsest_scale_share * std::abs(part));
        }
        return ceiling < HUGE_VAL ? ceiling : 0;
    }
    for (const std::size_t node : track.nodes) {
        // Where this clip hides a node, another that is blended with it may not.
        const double distance = limit * budget_.pairing.units[node] / levers_[node];
        const double degrees = std::min(budget_.ceiling_degrees(node, limit, steady_degrees),
                                        moves_flipbook_[node] ? steady_degrees : HUGE_VAL);
        ceiling =
            std::min(ceiling, keys.property == clips::Property::translation ? distance : degrees / degrees_per_radian);
    }
    return ceiling;
}

void ClipBudget::fit(std::size_t clip, ClipTracks& tracks, double limit, ClipEffort effort) const {
    const auto touches_flipbook = [&](const auto& track) {
        return std::ranges::any_of(track->nodes, [&](std::size_t node) { return moves_flipbook_[node]; });
    };
    if (std::ranges::any_of(tracks.tracks, touches_flipbook)) limit *= share_beside_flipbook;
    limit *= 1 - sampling_margin;

    ClipJob job(budget_.scene, clip);
    std::ranges::copy(tracks.by_sampler, job.tracks.begin());
    struct Start {
        double bound, reach = 0;
    };
    std::map<const ClipTrack*, Start> starts;
    for (const auto& track : tracks.tracks) {
        track->coarsest = ceiling_of(*track, limit);
        starts.emplace(track.get(), Start{track->coarsest});
    }
    const auto moves = [&](std::size_t sampler, double reach) {
        return tracks.by_sampler[sampler]->range() * reach > negligible_share * limit;
    };
    for (const FirstBound& first : share_by_reach(budget_, job, limit, moves)) {
        Start& start = starts.at(tracks.by_sampler[first.sampler]);
        start = {std::min(start.bound, first.bound), std::max(start.reach, first.reach)};
    }

    for (const double tightening : tightenings) {
        const auto is_still = [&](const ClipTrack& track) {
            return track.range() <= tightening * still_share * starts.at(&track).bound;
        };
        for (const auto& track : tracks.tracks) {
            const double start = starts.at(track.get()).bound;
            if (tightening > 0 && !is_still(*track)) {
                track->aim_at(start);
            } else {
                // Its code needs some room beyond its range.
                track->fit(tightening > 0 ? track->range() + tightening * still_share * start : 0);
            }
        }
        if (tightening == 0) return;
        for (std::size_t sampler = 0; sampler < job.tracks.size(); ++sampler) {
            const ClipTrack* track = tracks.by_sampler[sampler];
            if (track == nullptr) continue;
            job.own[sampler] = !is_still(*track);
            job.modelled[sampler] =
                job.own[sampler] || track->constant_error() * starts.at(track).reach > negligible_share * limit;
        }
        if (!search_clip(budget_, job, limit, effort.search_sweeps)) continue;
        if (effort.steering_sweeps > 0) steer_clip(budget_, job, tracks, limit, effort.steering_sweeps);
        return;
    }
}

}  // namespace cubewarp
