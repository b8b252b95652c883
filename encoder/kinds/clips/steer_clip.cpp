#include "encoder/kinds/clips/steer_clip.hpp"

#include <algorithm>

#include "encoder/budget/key_prices.hpp"

namespace cubewarp {
namespace {

// What a probe costs, in bits, as it nears the limit and as it passes it. With 4 for the first, clips of motion capture
// did not settle; with 25 they lost a third of the gain.
constexpr PenaltyRates first_rates{10, 50};

// Each sweep that ends over the limit makes passing it this many times as dear.
constexpr float excess_rise = 4;

// The bounds of the first sweeps change by this much: a third of a bit for each axis of each key.
constexpr double first_ratio = 1.25;

// Steering helps only at the times that the model has, so it must have them all. A longer clip is not steered.
constexpr std::size_t most_steered_times = 1 << 14;

// The bounds of later sweeps change by this much: an eighth of a bit for each axis of each key.
constexpr double fine_ratio = 1.09;

// Sweeps that bring the model under its limit, and times that posing may find it wrong.
constexpr int most_settling_sweeps = 8;
constexpr int most_posings = 4;

// The model is of first order, and nearly every moment is now near the limit, so it leaves this much for what it
// misses.
constexpr double model_margin = 0.995;

struct Coding {
    double bound = 0;
    clips::FittedKeys fitted;
};

struct SteeredTrack {
    ClipTrack* track;
    const PoseModel::Driver* driver;
    Coding unsteered;
    Series error;
    bool is_growing = true;  // Whether the next sweep tries a coarser bound, or a finer one.
};

class ClipSteering {
  public:
    ClipSteering(const BudgetScene& budget, const ClipJob& job, ClipTracks& tracks)
        : model_(budget, budget.scene.clips[job.clip], job.modelled, job.times, most_steered_times) {
        for (const PoseModel::Driver& driver : model_.drivers()) {
            ClipTrack* track = tracks.by_sampler[driver.channel.sampler];
            if (track == nullptr) continue;
            Series error = model_.error_of(driver, track->decoded().accessor);
            model_.change(driver, {}, error);
            const bool turns_or_shifts =
                driver.channel.path == Path::rotation || driver.channel.path == Path::translation;
            if (turns_or_shifts && track->nodes.size() == 1 && track->fitted().storage == clips::Storage::curve)
                tracks_.push_back({track, &driver, {track->bound(), track->fitted()}, std::move(error)});
        }
    }

    bool is_possible() const { return model_.share_of_times() == 1 && !tracks_.empty(); }
    double largest_distance() const { return model_.largest_distance(); }

    bool saves_bits() const {
        double saved = 0;
        for (const SteeredTrack& one : tracks_)
            saved += static_cast<double>(one.unsteered.fitted.bits) - one.track->bits();
        return saved > 0;
    }

    void undo() {
        for (const SteeredTrack& one : tracks_) one.track->restore(one.unsteered.bound, one.unsteered.fitted);
    }

    // Each track tries its own bound, and one that is `ratio` coarser or finer: the same way again if that paid last
    // time.
    void balance(double limit, double ratio, PenaltyRates rates) {
        for (SteeredTrack& one : tracks_) {
            const double bound = one.track->bound();
            refit(one, {bound, one.is_growing ? bound * ratio : bound / ratio}, limit, rates);
            if (one.track->bound() == bound) one.is_growing = !one.is_growing;
        }
    }

    // Only the tracks that move a probe over the limit. A finer bound is tried if the same one is not enough.
    void settle(double limit, double ratio, PenaltyRates rates) {
        for (SteeredTrack& one : tracks_) {
            for (const double factor : {1.0, 1 / ratio}) {
                if (largest_error(model_.probes_of(*one.driver)) > limit)
                    refit(one, {one.track->bound() * factor}, limit, rates);
            }
        }
    }

  private:
    // Keeps the cheapest of these fits and the present one.
    void refit(SteeredTrack& one, std::initializer_list<double> bounds, double limit, PenaltyRates rates) {
        ClipTrack& track = *one.track;
        const KeyPrices prices(model_, *one.driver, one.error, track.times, std::max(bounds), limit);
        const auto price = [&](std::size_t key, const KeyErrors& errors) { return prices.price(key, errors, rates); };
        const auto cost_with = [&](const Series& error) {
            return track.bits() + rates.price(model_.penalty(*one.driver, one.error, error, limit));
        };
        Coding best{track.bound(), track.fitted()};
        Series best_error = one.error;
        double least = cost_with(one.error);
        for (const double bound : bounds) {
            if (!track.steer(bound, price)) continue;
            Series error = model_.error_of(*one.driver, track.decoded().accessor);
            if (const double cost = cost_with(error); cost < least) {
                least = cost;
                best = {track.bound(), track.fitted()};
                best_error = std::move(error);
            }
        }
        track.restore(best.bound, best.fitted);
        model_.change(*one.driver, one.error, best_error);
        one.error = std::move(best_error);
    }

    PoseModel model_;
    std::vector<SteeredTrack> tracks_;  // Parents first, where the clip lists them so.
};

}  // namespace

void steer_clip(const BudgetScene& budget, const ClipJob& job, ClipTracks& tracks, double limit, int sweeps) {
    ClipSteering steering(budget, job, tracks);
    if (!steering.is_possible()) return;

    double model_limit = limit * model_margin;

    for (int pass = 0; pass < sweeps; ++pass)
        steering.balance(model_limit, 2 * pass < sweeps ? first_ratio : fine_ratio, first_rates);
    for (int posing = 0; posing < most_posings; ++posing) {
        PenaltyRates rates = first_rates;
        for (int pass = 0; pass < most_settling_sweeps && steering.largest_distance() > model_limit; ++pass) {
            rates.excess *= excess_rise;
            steering.settle(model_limit, fine_ratio, rates);
        }
        if (!steering.saves_bits()) break;
        const double measured = clip_pose_error(budget, job, limit).largest;
        if (measured <= limit) return;
        model_limit = std::min(model_limit, steering.largest_distance()) * limit / measured * model_margin;
    }
    steering.undo();
}

}  // namespace cubewarp
