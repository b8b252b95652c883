#include "encoder/codec/clips/fit_points.hpp"

#include <cassert>
#include <cmath>

#include "encoder/codec/stream/estimate_shear.hpp"
#include "encoder/codec/stream/write_residuals.hpp"
#include "encoder/codec/stream/write_span.hpp"

namespace cubewarp::clips {
namespace {

using stream::Coordinates;

// A block stays this near its first key, so that no filter's sum can overflow.
constexpr double max_excursion = 1 << 18;

// A float holds coordinates exactly up to here.
constexpr double max_coordinate = 1 << 24;

// The nearest corner of a residual's cell is at most half its diagonal away, so its side may be 2 / sqrt(3) bounds.
// This is a little less, for the rounding of floats.
constexpr double side_per_bound = 1.15;

// A key is moved away from its nearest corner only as far as this share of its bound. Errors that are all near the
// bound add up along a chain, and cost the budget more than they save.
constexpr double cheap_share = 0.75;

// The bits that a miss of that size is taken to cost, for each bit that it costs the keys predicted from this one, and
// beyond those. A steered key has its error priced as well, so the first matters less. The second breaks ties.
struct MissBits {
    double per_predicted_bit, own;

    double at(unsigned stride) const { return per_predicted_bit * stream::accuracy_bits(stride) + own; }
};
constexpr MissBits plain_miss{1, 0.01};
constexpr MissBits steered_miss{0.6, 0.1};

thread_local stream::Schedules point_schedules;  // NOLINT: the tracks of a clip mostly have one length.

class PointFitter {
  public:
    PointFitter(std::span<const PointTarget> targets, int step_code, double bound, PointFit how,
                const Steering* steering)
        : targets_(targets), how_(how), steering_(steering) {
        fitted_.step_code = step_code;
        step_ = step_of(step_code);
        const double cheap = cheap_share * bound / step_;
        per_cheap_squared_ = 1 / (cheap * cheap);
    }

    std::optional<FittedPoints> fit(const stream::CurveStyle& style) && {
        fitted_.style = style;
        stride_ = 1 << style.step_bits;
        for (std::size_t axis = 0; axis < 3 && how_ != PointFit::from_zero; ++axis) {
            const double cells = std::floor(targets_[0].point[axis] / step_ / stride_ + 0.5);
            if (!(std::abs(cells * stride_) < max_coordinate)) return std::nullopt;
            fitted_.origin[axis] = static_cast<std::int32_t>(cells) * stride_;
            if (cells != 0) fitted_.bits += stream::bit_length(stream::zigzag(static_cast<std::int32_t>(cells)));
        }
        fitted_.bits += style.shear.has_shares() ? stream::shear_bits : 0;
        fitted_.points.resize(targets_.size());
        fitted_.residuals.reserve(targets_.size());

        Coordinates base = fitted_.origin;
        put(0, base);
        const std::size_t steps = block_steps(static_cast<std::uint32_t>(targets_.size()));
        for (std::size_t start = 0; start + 1 < targets_.size(); start += steps) {
            if (!fit_block(start, std::min(steps, targets_.size() - 1 - start), base)) return std::nullopt;
        }
        return std::move(fitted_);
    }

  private:
    struct Choice {
        stream::IntTriple residual{}, point{};
        Coordinates offset{};  // From the block's first key, unsheared, on the sorted axes.
    };

    void put(std::size_t key, const Coordinates& point) {
        for (std::size_t axis = 0; axis < 3; ++axis)
            fitted_.points[key][axis] = length_of(point[axis], static_cast<float>(step_));
    }

    // Moves `base` on to the block's last key.
    bool fit_block(std::size_t start, std::size_t last, Coordinates& base) {
        const auto& order = stream::Shear::orders[fitted_.style.shear.order];
        const Coordinates first = base;
        std::array<stream::IntTriple, stream::max_coded_keys> points;
        points[0] = {};
        const std::size_t first_residual = fitted_.residuals.size();
        for (const stream::Prediction& prediction : point_schedules.of(fitted_.style.filter, last + 1)) {
            const PointTarget& target = targets_[start + prediction.key];
            Vec3 aim;
            for (std::size_t k = 0; k < 3; ++k) {
                const double steps = target.point[order[k]] / step_;
                aim[k] = steps - first[order[k]];
                if (!(std::abs(aim[k]) < max_excursion && std::abs(steps) < max_coordinate)) return false;
            }
            const Coordinates guess = prediction(points);
            const bool steers = steering_ != nullptr && target.to_coded == 0 && how_ != PointFit::rounded;
            const Choice choice = steers ? choose_steered(start + prediction.key, aim, guess, prediction.stride)
                                         : choose(target, aim, guess, prediction.stride);
            fitted_.residuals.push_back(choice.residual);
            points[prediction.key] = choice.point;
            Coordinates whole = first;
            for (std::size_t k = 0; k < 3; ++k) whole[order[k]] += choice.offset[k];
            put(start + prediction.key, whole);
            if (prediction.key == last) base = whole;
        }
        fitted_.bits +=
            residual_bits(stream::ContextRule::parent, std::span(fitted_.residuals).subspan(first_residual));
        return true;
    }

    // Sets axis k of the choice, whose earlier axes are set.
    void set_axis(Choice& choice, std::size_t k, const Coordinates& guess, std::int32_t residual) const {
        choice.residual[k] = residual;
        choice.point[k] = guess[k] + stride_ * residual;
        choice.offset[k] = choice.point[k] + share(choice, k);
    }

    std::int32_t share(const Choice& choice, std::size_t k) const {
        const stream::Shear& shear = fitted_.style.shear;
        if (k == 0) return 0;
        return k == 1 ? second_share(shear, choice.offset[0]) : third_share(shear, choice.offset[0], choice.offset[1]);
    }

    // Bit k of `cheaper` takes axis k one step nearer to zero than its nearest residual, if that lies beyond the aim.
    std::optional<Choice> corner(const Vec3& aim, const Coordinates& guess, unsigned cheaper) const {
        Choice choice;
        for (std::size_t k = 0; k < 3; ++k) {
            const double exact = (aim[k] - share(choice, k) - guess[k]) / stride_;
            const auto nearest = static_cast<std::int32_t>(std::floor(exact + 0.5));
            const auto towards_zero = static_cast<std::int32_t>(exact);
            const bool goes_cheaper = (cheaper >> k & 1) != 0;
            if (goes_cheaper && towards_zero == nearest) return std::nullopt;
            set_axis(choice, k, guess, goes_cheaper ? towards_zero : nearest);
        }
        return choice;
    }

    Choice choose(const PointTarget& target, const Vec3& aim, const Coordinates& guess, unsigned stride) const {
        Choice best = *corner(aim, guess, 0);
        if (how_ == PointFit::rounded) return best;

        // A key that a patch overwrites is worth something only if coded keys are predicted from it.
        const bool is_patched = target.to_coded > 0;
        const double leeway = target.leeway * (is_patched ? 2.0F : 1.0F);
        const auto miss_of = [&](const Choice& choice) {
            const Vec3 miss = minus({1.0 * choice.offset[0], 1.0 * choice.offset[1], 1.0 * choice.offset[2]}, aim);
            return dot(miss, miss) * per_cheap_squared_ / (leeway * leeway);
        };
        Choice zero;
        for (std::size_t k = 0; k < 3; ++k) set_axis(zero, k, guess, 0);
        if (is_patched && (stride == 1 || target.to_coded >= 2 * stride)) return zero;

        const double miss_bits = plain_miss.at(stride);
        const auto cost_of = [&](const Choice& choice, double miss) { return miss_bits * miss + bits_of(choice); };
        if (best.residual == zero.residual) return best;
        double least = cost_of(best, miss_of(best));
        const auto consider = [&](const Choice& trial) {
            const double miss = miss_of(trial);
            if (miss > 1 || cost_of(trial, miss) >= least) return;
            least = cost_of(trial, miss);
            best = trial;
        };
        consider(zero);
        for (unsigned cheaper = 1; cheaper < 8; ++cheaper) {
            if (const std::optional<Choice> trial = corner(aim, guess, cheaper)) consider(*trial);
        }
        return best;
    }

    // The first half are the corners of the aim's cell, the nearest first. In the rest, some residuals are zero
    // instead.
    std::array<Choice, priced_errors> choices_near(const Vec3& aim, const Coordinates& guess) const {
        std::array<Choice, priced_errors> choices;
        // Each axis depends on the ones before it, so the choices branch in two at each.
        for (std::size_t k = 0; k < 3; ++k) {
            const std::size_t count = std::size_t{1} << k;
            for (const std::size_t half : {std::size_t{0}, priced_errors / 2}) {
                for (std::size_t i = half; i < half + count; ++i) {
                    const double exact = (aim[k] - share(choices[i], k) - guess[k]) / stride_;
                    const auto nearest = static_cast<std::int32_t>(std::floor(exact + 0.5));
                    const std::int32_t beyond = nearest + (exact > nearest ? 1 : -1);
                    choices[i + count] = choices[i];
                    set_axis(choices[i], k, guess, nearest);
                    set_axis(choices[i + count], k, guess, half == 0 ? beyond : 0);
                }
            }
        }
        return choices;
    }

    Choice choose_steered(std::size_t key, const Vec3& aim, const Coordinates& guess, unsigned stride) const {
        const auto& order = stream::Shear::orders[fitted_.style.shear.order];
        const std::array<Choice, priced_errors> choices = choices_near(aim, guess);
        KeyErrors errors;
        for (std::size_t k = 0; k < 3; ++k) {
            for (std::size_t i = 0; i < priced_errors; ++i)
                errors[order[k]][i] = static_cast<float>((choices[i].offset[k] - aim[k]) * step_);
        }
        const Prices prices = steering_->price(key, errors);

        const double cheap = targets_[key].leeway * step_;
        const auto per_square = static_cast<float>(per_cheap_squared_ / (cheap * cheap));
        const double most_miss = steering_->room * steering_->room / (cheap_share * cheap_share);
        const double miss_bits = steered_miss.at(stride);
        std::size_t best = 0;
        double least = HUGE_VAL;
        for (std::size_t i = 0; i < priced_errors; ++i) {
            const double miss =
                per_square * (errors[0][i] * errors[0][i] + errors[1][i] * errors[1][i] + errors[2][i] * errors[2][i]);
            const double for_errors = prices[i] + miss_bits * miss;
            if ((i > 0 && miss > most_miss) || for_errors >= least) continue;
            if (const double cost = for_errors + bits_of(choices[i]); cost < least) {
                least = cost;
                best = i;
            }
        }
        return choices[best];
    }

    static float bits_of(const Choice& choice) {
        return stream::rough_bits(choice.residual[0]) + stream::rough_bits(choice.residual[1]) +
               stream::rough_bits(choice.residual[2]);
    }

    std::span<const PointTarget> targets_;
    PointFit how_;
    const Steering* steering_;
    double step_, per_cheap_squared_;
    std::int32_t stride_ = 1;  // Steps in one residual.
    FittedPoints fitted_;
};

// From the first block, or the middle one of many.
stream::Shear shear_for(std::span<const PointTarget> targets, double residual_step) {
    const std::size_t count = std::min(targets.size(), stream::max_coded_keys);
    std::vector<stream::CurveTarget> sample;
    for (const PointTarget& target : targets.subspan((targets.size() - count) / 2, count))
        sample.push_back({target.point, {}, 0, 0});
    return estimate_shear(sample, residual_step, point_schedules);
}

// The coarsest power of two that rounds every coordinate within the bound.
int rounding_step_code(std::span<const PointTarget> targets, double bound) {
    const auto serves = [&](int step_code) {
        const double step = step_of(step_code);
        return std::ranges::all_of(targets, [&](const PointTarget& target) {
            return std::ranges::all_of(
                target.point, [&](double x) { return std::abs(std::floor(x / step + 0.5) * step - x) <= bound; });
        });
    };
    int step_code = unit_step_code;
    while (step_code > least_step_code && !serves(step_code)) step_code -= step_codes_per_octave;
    return step_code;
}

}  // namespace

int step_code_for(double bound) {
    return step_code_below(side_per_bound * bound / (1 << stream::max_step_bits)) / 2 * 2;
}

std::optional<FittedPoints> fit_points(std::span<const PointTarget> targets, double bound, PointFit how,
                                       const stream::CurveStyle* style, const Steering* steering) {
    assert(targets.size() >= 2 && bound >= 0);
    const bool rounds = how == PointFit::rounded;
    const int step_code = rounds ? rounding_step_code(targets, bound) : step_code_for(bound);
    if (step_code == least_step_code) return std::nullopt;
    const auto fit = [&](const stream::CurveStyle& chosen) {
        return PointFitter(targets, step_code, bound, how, steering).fit(chosen);
    };
    if (style != nullptr) return fit(*style);

    const auto step_bits = static_cast<std::uint8_t>(rounds ? 0 : stream::max_step_bits);
    const stream::Shear shear = shear_for(targets, step_of(step_code) * static_cast<float>(1 << step_bits));
    std::optional<FittedPoints> best;
    for (const stream::Filter filter : {stream::Filter::cubic, stream::Filter::quintic, stream::Filter::linear}) {
        std::optional<FittedPoints> trial = fit({filter, step_bits, shear});
        if (trial && (!best || trial->bits < best->bits)) best = std::move(trial);
    }
    return best;
}

}  // namespace cubewarp::clips
