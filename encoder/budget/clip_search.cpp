#include "encoder/budget/clip_search.hpp"

#include <algorithm>
#include <map>

#include "encoder/budget/pose_model.hpp"
#include "encoder/codec/fit_packed.hpp"
#include "encoder/codec/stream/fit_stream.hpp"
#include "encoder/kinds/rotations/playback.hpp"

namespace cubewarp {
namespace {

constexpr double rung_ratio = 1.09;
constexpr std::size_t most_model_times = 4096;

struct Rung {
    double bound_degrees = 0;
    std::optional<CodedTrack> coded;  // Without its digits if the track is long, since many rungs would fill memory.
    bool constant = false;
    double bits = 0;
    std::vector<Series> turns;  // For each of the ladder's joints.
};

struct Ladder {
    Track* track = nullptr;
    std::vector<const PoseModel::Joint*> joints;
    double base_degrees = 0;
    std::map<int, Rung> rungs;
    int at = 0;
};

double bits_of(const Track& track) {
    const auto keys = static_cast<double>(track.key_count);
    if (!track.coded) return 128 * keys;
    return track.demand.layout == Layout::stream ? static_cast<double>(stream_bits(*track.coded))
                                                 : keys * code_bits(track.coded->grid);
}

class ClipSearch {
  public:
    ClipSearch(const Scene& scene, std::span<const Body> bodies, const ClipJob& job)
        : scene_(scene), clip_(scene.clips[job.clip]), model_(scene, clip_, bodies, most_model_times) {
        std::map<const Track*, std::size_t> index;
        for (std::size_t sampler = 0; sampler < job.tracks.size(); ++sampler) {
            Track* track = job.tracks[sampler];
            if (job.own[sampler] && index.emplace(track, ladders_.size()).second) {
                ladders_.push_back({track, {}, track->demand.bound_degrees, {}, 0});
            }
        }
        for (const PoseModel::Joint& joint : model_.joints()) {
            const Track* track = job.tracks[joint.sampler];
            if (job.own[joint.sampler]) {
                ladders_[index[track]].joints.push_back(&joint);
            } else if (track != nullptr) {
                model_.change(joint, {}, turn_of(joint, Playback(scene, *track, track->coded)));
            }
        }
        for (Ladder& ladder : ladders_) {
            for (std::size_t k = 0; k < ladder.joints.size(); ++k)
                model_.change(*ladder.joints[k], {}, rung(ladder, 0).turns[k]);
        }
    }

    // A smooth penalty lets one track give way to another. Its weight follows the worst error to the limit.
    void balance(double limit, int sweeps) {
        double weight = total_bits() / 400;
        for (int pass = 0; pass < sweeps; ++pass) {
            sweep(pass, limit, [weight](const Penalty& penalty) { return weight * penalty.soft; });
            const double ratio = std::clamp(model_.largest_distance() / limit, 0.75, 1.33);
            weight *= (ratio * ratio * ratio) * (ratio * ratio * ratio);
        }
    }

    // Gets under the limit, as cheaply as it can, and then takes up whatever room is left.
    void settle(double limit, int sweeps) {
        double weight = total_bits() / 20;
        for (int pass = 0; pass < sweeps + 8 && (pass < sweeps || model_.largest_distance() > limit); ++pass) {
            sweep(pass, limit, [weight](const Penalty& penalty) { return weight * penalty.excess; });
            weight *= 8;
        }
    }

    void tighten_all(int rungs) {
        for (Ladder& ladder : ladders_) move(ladder, ladder.at - rungs);
    }

    double largest_distance() const { return model_.largest_distance(); }

    void write_to_tracks() {
        for (Ladder& ladder : ladders_) {
            const Rung& chosen = rung(ladder, ladder.at);
            if (chosen.coded && chosen.coded->digits.empty()) {
                fit_to_bound(scene_, *ladder.track, chosen.bound_degrees);
                continue;
            }
            ladder.track->demand.bound_degrees = chosen.bound_degrees;
            ladder.track->coded = chosen.coded;
            ladder.track->constant = chosen.constant;
        }
    }

  private:
    Series turn_of(const PoseModel::Joint& joint, const Playback& playback) const {
        return model_.turn_to(joint, playback.curve(scene_, clip_.samplers[joint.sampler]));
    }

    const Rung& rung(Ladder& ladder, int index) {
        const auto [entry, is_new] = ladder.rungs.try_emplace(index);
        Rung& made = entry->second;
        if (!is_new) return made;
        Track& track = *ladder.track;
        double bound = ladder.base_degrees;
        for (int i = 0; i < std::abs(index); ++i) bound *= index > 0 ? rung_ratio : 1 / rung_ratio;
        fit_to_bound(scene_, track, bound);
        const bool is_long = track.coded && track.key_count > most_model_times;
        made = {track.demand.bound_degrees, is_long ? CodedTrack() : track.coded, track.constant, bits_of(track), {}};
        const Playback playback(scene_, track, track.coded);
        for (const PoseModel::Joint* joint : ladder.joints) made.turns.push_back(turn_of(*joint, playback));
        return made;
    }

    double total_bits() {
        double bits = 0;
        for (Ladder& ladder : ladders_) bits += rung(ladder, ladder.at).bits;
        return bits;
    }

    void move(Ladder& ladder, int to) {
        for (std::size_t k = 0; k < ladder.joints.size(); ++k) {
            model_.change(*ladder.joints[k], rung(ladder, ladder.at).turns[k], rung(ladder, to).turns[k]);
        }
        ladder.at = to;
    }

    template <class Price>
    void sweep(int pass, double limit, Price price) {
        // Long strides and short ones by turns.
        constexpr std::array<std::array<int, 4>, 3> strides{{{-5, -2, 2, 5}, {-3, -1, 1, 3}, {-2, -1, 1, 2}}};
        for (Ladder& ladder : ladders_) {
            const Rung& current = rung(ladder, ladder.at);
            const auto cost = [&](const Rung& other) {
                double sum = other.bits;
                for (std::size_t k = 0; k < ladder.joints.size(); ++k) {
                    sum += price(model_.penalty(*ladder.joints[k], current.turns[k], other.turns[k], limit));
                }
                return sum;
            };
            std::pair best{cost(current), ladder.at};
            for (const int stride : strides[static_cast<std::size_t>(pass) % strides.size()]) {
                if (stride > 0 && current.bound_degrees >= ladder.track->ceiling_degrees) continue;
                const Rung& other = rung(ladder, ladder.at + stride);
                if (other.bits >= best.first || !other.coded) continue;
                if (const double trial = cost(other); trial < best.first) best = {trial, ladder.at + stride};
            }
            if (best.second != ladder.at) move(ladder, best.second);
        }
    }

    const Scene& scene_;
    const Clip& clip_;
    PoseModel model_;
    std::vector<Ladder> ladders_;
};

}  // namespace

void fit_to_bound(const Scene& scene, Track& track, double bound_degrees) {
    Demand& demand = track.demand;
    demand.bound_degrees = std::min(bound_degrees, track.ceiling_degrees);
    const double always_reachable =
        whole_cube_degrees(max_code_bits, Signs::kept) + 2 * decoder_slack_degrees(demand.format);
    if (demand.bound_degrees < always_reachable && track.obstacle.empty()) {
        demand.bound_degrees =
            std::max(demand.bound_degrees, best_bound_degrees(track.read(scene), track.merged.signs, demand.format));
    }
    fit_track(scene, track);
}

bool search_clip(const Scene& scene, std::span<const Body> bodies, const ClipJob& job, double limit, int sweeps) {
    ClipSearch search(scene, bodies, job);
    search.balance(limit, sweeps);

    // The model misses a little: blended and morphed vertices, uneven scale, thinned times. Posing tells how much.
    double model_limit = limit;
    for (int attempt = 0; attempt < 10; ++attempt) {
        attempt < 5 ? search.settle(model_limit, attempt == 0 ? (sweeps + 1) / 2 : 0)
                    : search.tighten_all(1 << (attempt - 4));
        search.write_to_tracks();
        const double measured = clip_pose_error(scene, job.clip, bodies, job.tracks, limit).largest;
        if (measured <= limit) return true;
        model_limit = std::min(model_limit, search.largest_distance()) * limit / measured * 0.995;
    }
    return false;
}

}  // namespace cubewarp
