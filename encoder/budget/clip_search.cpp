#include "encoder/budget/clip_search.hpp"

#include <algorithm>
#include <cassert>
#include <deque>
#include <map>

namespace cubewarp {
namespace {

// Each level's bound is this much coarser than the last: an eighth of a bit for each axis of each key.
constexpr double level_ratio = 1.09;

// A longer clip is modelled at an even choice of its times. Posing the result still takes them all.
constexpr std::size_t most_model_times = 4096;

// The soft penalty is 1 for a probe at the limit. It starts at a small share of the clip's bits, so that tracks first
// spread out, and its weight then follows the worst error to the limit.
constexpr double first_soft_share = 1.0 / 400;

// That weight changes by the sixth power of the miss, since the penalty is a sixteenth power and the error answers
// only slowly. The miss is capped, so that one sweep changes the weight by less than six times and cannot overshoot.
constexpr double least_miss = 0.75;
constexpr double greatest_miss = 1.33;

// The hard penalty starts where a small excess is still worth some bits, and soon outweighs every saving.
constexpr double first_excess_share = 1.0 / 20;
constexpr double excess_growth = 8;
constexpr int most_extra_sweeps = 8;

// Where posing finds more error than the model, the model's limit is lowered by the ratio and a little more. After
// this many tries, every track is tightened at once, by twice as many levels each time.
constexpr int model_attempts = 5;
constexpr int blunt_attempts = 5;
constexpr double retry_margin = 0.995;

// A trial poses one time in this many.
constexpr std::size_t trial_stride = 12;

struct Level {
    double bound = 0, bits = 0;
    bool coded = false;
    std::vector<Series> errors;  // For each of the ladder's drivers.
};

struct Ladder {
    TrackCandidate* track = nullptr;
    std::vector<const PoseModel::Driver*> drivers;
    double base_bound = 0;        // At level 0.
    std::map<int, Level> levels;  // Those that have been tried.
    int at = 0;
};

class ClipSearch {
  public:
    ClipSearch(const BudgetScene& budget, const ClipJob& job)
        : scene_(budget.scene),
          clip_(scene_.clips[job.clip]),
          model_(budget, clip_, job.modelled, job.times, most_model_times) {
        assert(job.tracks.size() == clip_.samplers.size() && job.own.size() == job.tracks.size());
        std::map<const TrackCandidate*, std::size_t> index;
        for (std::size_t sampler = 0; sampler < job.tracks.size(); ++sampler) {
            TrackCandidate* track = job.tracks[sampler];
            if (job.own[sampler] && index.emplace(track, ladders_.size()).second)
                ladders_.push_back({track, {}, track->bound(), {}, 0});
        }
        for (const PoseModel::Driver& driver : model_.drivers()) {
            const TrackCandidate* track = job.tracks[driver.channel.sampler];
            if (job.own[driver.channel.sampler]) {
                ladders_[index[track]].drivers.push_back(&driver);
            } else if (track != nullptr) {
                model_.change(driver, {}, error_of(driver, track->decoded()));
            }
        }
        for (Ladder& ladder : ladders_) {
            for (std::size_t k = 0; k < ladder.drivers.size(); ++k)
                model_.change(*ladder.drivers[k], {}, level(ladder, 0).errors[k]);
        }
    }

    // A smooth penalty lets one track give way to another.
    void balance(double limit, int sweeps) {
        double weight = total_bits() * first_soft_share;
        for (int pass = 0; pass < sweeps; ++pass) {
            sweep(pass, limit, [weight](const Penalty& penalty) { return weight * penalty.soft; });
            const double miss = std::clamp(model_.largest_distance() / limit, least_miss, greatest_miss);
            const double cubed = miss * miss * miss;
            weight *= cubed * cubed;
        }
    }

    // Gets under the limit, as cheaply as it can, and then takes up whatever room is left.
    void settle(double limit, int sweeps) {
        double weight = total_bits() * first_excess_share;
        for (int pass = 0; pass < sweeps + most_extra_sweeps; ++pass) {
            if (pass >= sweeps && !(model_.largest_distance() > limit)) break;
            sweep(pass, limit, [weight](const Penalty& penalty) { return weight * penalty.excess; });
            weight *= excess_growth;
        }
    }

    void tighten_all(int levels) {
        for (Ladder& ladder : ladders_) move(ladder, ladder.at - levels);
    }

    bool is_sparse() const { return model_.share_of_times() * trial_stride < 1; }
    double largest_distance() const { return model_.largest_distance(); }

    // Levels keep no codings, since those of long tracks would fill memory.
    void fit_chosen_levels() {
        for (Ladder& ladder : ladders_) {
            const double bound = level(ladder, ladder.at).bound;
            if (ladder.track->bound() != bound) ladder.track->fit(bound);
        }
    }

  private:
    Series error_of(const PoseModel::Driver& driver, const DecodedKeys& keys) const {
        return model_.error_of(driver, keys.accessor);
    }

    const Level& level(Ladder& ladder, int index) {
        const auto [entry, is_new] = ladder.levels.try_emplace(index);
        Level& made = entry->second;
        if (!is_new) return made;
        // By steps and not by pow(), whose last digit differs between maths libraries.
        double bound = ladder.base_bound;
        for (int i = 0; i < std::abs(index); ++i) bound *= index > 0 ? level_ratio : 1 / level_ratio;

        TrackCandidate& track = *ladder.track;
        track.fit(bound);
        made = {track.bound(), track.bits(), track.is_coded(), {}};
        const DecodedKeys keys = track.decoded();
        for (const PoseModel::Driver* driver : ladder.drivers) made.errors.push_back(error_of(*driver, keys));
        return made;
    }

    double total_bits() {
        double bits = 0;
        for (Ladder& ladder : ladders_) bits += level(ladder, ladder.at).bits;
        return bits;
    }

    void move(Ladder& ladder, int to) {
        for (std::size_t k = 0; k < ladder.drivers.size(); ++k)
            model_.change(*ladder.drivers[k], level(ladder, ladder.at).errors[k], level(ladder, to).errors[k]);
        ladder.at = to;
    }

    // Gives each track one chance to move. `price` turns a penalty into bits.
    template <class Price>
    void sweep(int pass, double limit, Price price) {
        // Long strides and short ones by turns.
        constexpr std::array<std::array<int, 4>, 3> strides{{{-5, -2, 2, 5}, {-3, -1, 1, 3}, {-2, -1, 1, 2}}};
        for (Ladder& ladder : ladders_) {
            const Level& current = level(ladder, ladder.at);
            const auto cost = [&](const Level& other) {
                double sum = other.bits;
                for (std::size_t k = 0; k < ladder.drivers.size(); ++k)
                    sum += price(model_.penalty(*ladder.drivers[k], current.errors[k], other.errors[k], limit));
                return sum;
            };
            double least_cost = cost(current);
            int best = ladder.at;
            for (const int stride : strides[static_cast<std::size_t>(pass) % strides.size()]) {
                if (stride > 0 && current.bound >= ladder.track->ceiling()) continue;
                const Level& other = level(ladder, ladder.at + stride);
                if (other.bits >= least_cost || !other.coded) continue;
                if (const double trial = cost(other); trial < least_cost) {
                    least_cost = trial;
                    best = ladder.at + stride;
                }
            }
            if (best != ladder.at) move(ladder, best);
        }
    }

    const Scene& scene_;
    const Clip& clip_;
    PoseModel model_;
    std::vector<Ladder> ladders_;
};

// At every `stride`-th time. With a stride of one, the gaps between the times are searched too.
ErrorStats pose_error_at(const BudgetScene& budget, const ClipJob& job, double floor, std::size_t stride) {
    const Scene& scene = budget.scene;
    const Clip& clip = scene.clips[job.clip];
    std::deque<DecodedKeys> decoded;
    std::vector<const Accessor*> outputs(clip.samplers.size());
    for (std::size_t sampler = 0; sampler < outputs.size(); ++sampler) {
        if (job.tracks[sampler] != nullptr)
            outputs[sampler] = &decoded.emplace_back(job.tracks[sampler]->decoded()).accessor;
    }

    ErrorStats error{floor, 0, 1, {.clip = job.clip}};
    const PoseRecords records{error, error};
    for (const Poser::Channels way : ways_to_play(scene, clip)) {
        PoseComparison comparison(budget.pairing, Poser(scene, clip, {}, way), Poser(scene, clip, outputs, way));
        for (std::size_t key = 0; key < job.times.key_count(); key += SampleTimes::stretch_keys) {
            std::vector<SampleTime> times = job.times.stretch(key);
            if (stride > 1) {
                keep_evenly(times, times.size() / stride + 2);
                for (SampleTime& time : times) time.bend = 0;
            }
            for (const PoseComparison::Gap& gap : comparison.measure(times, records)) comparison.search(gap, records);
        }
    }
    return error;
}

}  // namespace

std::vector<FirstBound> share_by_reach(const BudgetScene& budget, const ClipJob& job, double limit,
                                       const std::function<bool(std::size_t, double)>& moves) {
    // A reach changes slowly, and the search mends a poor start, so a few times are enough to find it.
    constexpr std::size_t reach_times = 8;
    std::vector<bool> wanted;
    for (const TrackCandidate* track : job.tracks) wanted.push_back(track != nullptr);
    const PoseModel model(budget, budget.scene.clips[job.clip], wanted, job.times, reach_times);

    std::vector<double> weights;
    for (const PoseModel::Driver& driver : model.drivers())
        weights.push_back(moves(driver.channel.sampler, driver.reach) ? 1 : 0);
    const std::vector<double> chains = model.heaviest_chains(weights);
    std::vector<FirstBound> bounds;
    for (std::size_t j = 0; j < chains.size(); ++j) {
        const PoseModel::Driver& driver = model.drivers()[j];
        bounds.push_back(
            {driver.channel.sampler, driver.reach, limit / std::sqrt(std::max(1.0, chains[j])) / driver.reach});
    }
    return bounds;
}

int sweeps_for(std::size_t keys_in_file) {
    // As many as fit in the time that one sweep over this many keys takes.
    constexpr std::size_t affordable_keys = 2'000'000;
    return static_cast<int>(std::clamp<std::size_t>(affordable_keys / (keys_in_file + 1), 2, 8));
}

bool search_clip(const BudgetScene& budget, const ClipJob& job, double limit, int sweeps) {
    ClipSearch search(budget, job);
    search.balance(limit, sweeps);
    // The model misses a little: blended and morphed vertices, uneven scale, thinned times. Posing tells how much.
    double model_limit = limit;
    for (int attempt = 0; attempt < model_attempts + blunt_attempts; ++attempt) {
        if (attempt < model_attempts) {
            search.settle(model_limit, attempt == 0 ? (sweeps + 1) / 2 : 0);
        } else {
            search.tighten_all(2 << (attempt - model_attempts));
        }
        search.fit_chosen_levels();
        // A model of few of the times is mostly wrong at first, and a few more times are enough to show that.
        double measured = search.is_sparse() ? pose_error_at(budget, job, limit, trial_stride).largest : limit;
        if (measured <= limit) measured = clip_pose_error(budget, job, limit).largest;
        if (measured <= limit) return true;
        model_limit = std::min(model_limit, search.largest_distance()) * limit / measured * retry_margin;
    }
    return false;
}

ErrorStats clip_pose_error(const BudgetScene& budget, const ClipJob& job, double floor) {
    return pose_error_at(budget, job, floor, 1);
}

}  // namespace cubewarp
