// Keys depend on each other, so they are fitted one at a time, and the lanes hold the eight residuals that surround the
// key's target. A residual's cost is its rough bits plus a charge for its error, and is infinite beyond the limit.
#include "encoder/codec/stream/fit_curve.hpp"

#include <algorithm>
#include <bit>
#include <bitset>
#include <cassert>
#include <limits>

#include "encoder/codec/stream/write_residuals.hpp"
#include "encoder/codec/stream/write_span.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "encoder/codec/stream/fit_curve.cpp"
#include <hwy/foreach_target.h>
// This must follow foreach_target.h.
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace cubewarp::stream::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

// Each lane tries one corner of the cell around a key. All operations round correctly, so every instruction set
// makes the same choice.
constexpr std::size_t corner_count = 8;
constexpr std::int32_t corner_mask = corner_count - 1;
using FloatTag = hn::CappedTag<float, corner_count>;
using Floats = hn::Vec<FloatTag>;
constexpr FloatTag floats;
constexpr hn::RebindToSigned<FloatTag> ints;

class KeySearch {
  public:
    HWY_INLINE KeySearch(std::uint32_t resolution, const CurveStyle& style, const Coordinates& first)
        : reach_(static_cast<std::int32_t>(resolution)),
          half_resolution_(0.5 * resolution),
          unit_x_(static_cast<float>(1 / half_resolution_)),
          step_(static_cast<float>(1 << style.step_bits)),
          inverse_step_(1 / step_),
          order_(Shear::orders[style.shear.order]),
          first_(first) {
        std::ranges::transform(style.shear.eighths, shares_.begin(), [](float eighths) { return eighths / 8; });
    }

    // It is worth `miss_bits` to move the key from its limit onto its target.
    HWY_INLINE bool run(const CurveTarget& target, const Coordinates& guess, float miss_bits, IntTriple& residual,
                        Coordinates& key) const {
        const std::array aims{aim(target, 0), aim(target, 1), aim(target, 2)};
        const float length = 1 + target.y[0] * target.y[0] + target.y[1] * target.y[1] + target.y[2] * target.y[2];
        HWY_ALIGN std::array<std::array<float, corner_count>, 3> residuals;
        HWY_ALIGN std::array<std::array<float, corner_count>, 3> offsets;
        constexpr float infinity = std::numeric_limits<float>::infinity();
        auto least = BitCast(ints, Set(floats, infinity));

        for (std::size_t lane = 0; lane < corner_count; lane += Lanes(floats)) {
            const auto corners = Iota(ints, static_cast<std::int32_t>(lane));
            Floats bits = Zero(floats);
            Floats squared_error = Zero(floats);
            Floats along = Zero(floats);
            // Shearing makes each axis's pair of candidates depend on the choices before it.
            const auto choose = [&](std::size_t k, Floats share) HWY_ATTR {
                const Floats start =
                    Add(Set(floats, static_cast<float>(guess[k])), Floor(Add(share, Set(floats, 0.5F))));
                const Floats gap = Add(Sub(Set(floats, aims[k].whole), start), Set(floats, aims[k].fraction));
                const auto above = RebindMask(floats, TestBit(corners, Set(ints, 1 << k)));
                const Floats steps =
                    Add(Floor(Mul(gap, Set(floats, inverse_step_))), IfThenElseZero(above, Set(floats, 1)));
                const Floats offset = Add(start, Mul(steps, Set(floats, step_)));
                const Floats error = warped_error(aims[k], offset);
                squared_error = Add(squared_error, Mul(error, error));
                along = Add(along, Mul(error, Set(floats, target.y[order_[k]])));
                bits = Add(bits, bits_of(steps));
                Store(steps, floats, &residuals[k][lane]);
                Store(offset, floats, &offsets[k][lane]);
                return offset;
            };
            const Floats a = choose(0, Zero(floats));
            const Floats b = choose(1, Mul(a, Set(floats, shares_[0])));
            choose(2, Add(Mul(a, Set(floats, shares_[1])), Mul(b, Set(floats, shares_[2]))));

            // With p the target on the cube and e the error, the miss is (|p|^2 |e|^2 - (p.e)^2) / (|p|^2 |p + e|^2).
            const Floats reached = Add(Add(Set(floats, length), squared_error), Add(along, along));
            const Floats used = Div(Sub(Mul(Set(floats, length), squared_error), Mul(along, along)),
                                    Mul(reached, Set(floats, length * target.miss_limit)));
            const Floats cost = IfThenElse(Le(used, Set(floats, 1)), Add(bits, Mul(used, Set(floats, miss_bits))),
                                           Set(floats, infinity));
            // Positive floats order as their bits do, and the last three bits can name the corner.
            least = Min(least, Or(And(BitCast(ints, cost), Set(ints, ~corner_mask)), corners));
        }

        const std::int32_t best = GetLane(MinOfLanes(ints, least));
        if (best >= std::bit_cast<std::int32_t>(infinity)) return false;
        for (std::size_t k = 0; k < 3; ++k) {
            residual[k] = static_cast<std::int32_t>(residuals[k][best & corner_mask]);
            key[order_[k]] = first_[order_[k]] + static_cast<std::int32_t>(offsets[k][best & corner_mask]);
            if (std::abs(key[order_[k]]) > reach_) return false;
        }
        return true;
    }

  private:
    // The target on one axis, in coordinates from the curve's first key. A single float would lose the fraction.
    struct Aim {
        float whole, fraction;
        float x;
    };

    HWY_INLINE Aim aim(const CurveTarget& target, std::size_t k) const {
        const double offset = target.x[order_[k]] * half_resolution_ - first_[order_[k]];
        const auto whole = static_cast<std::int32_t>(offset);
        return {static_cast<float>(whole), static_cast<float>(offset - whole), static_cast<float>(target.x[order_[k]])};
    }

    // warp(x + d) - warp(x), expanded so that nothing cancels.
    HWY_INLINE Floats warped_error(const Aim& aim, Floats offset) const {
        constexpr auto cubic = static_cast<float>(warp_weight);
        const Floats d = Mul(Sub(Sub(offset, Set(floats, aim.whole)), Set(floats, aim.fraction)), Set(floats, unit_x_));
        const Floats bend = Add(Set(floats, 3 * cubic * aim.x), Mul(d, Set(floats, cubic)));
        return Mul(d, Add(Set(floats, 3 * cubic * aim.x * aim.x + (1 - cubic)), Mul(d, bend)));
    }

    // As rough_bits().
    static HWY_INLINE Floats bits_of(Floats steps) {
        const Floats one = Set(floats, 1);
        const Floats log = ConvertTo(floats, Sub(BitCast(ints, Add(Abs(steps), one)), BitCast(ints, one)));
        return Add(Min(Abs(steps), one), Mul(log, Set(floats, bits_per_doubling / (1 << 23))));
    }

    std::int32_t reach_;
    double half_resolution_;
    float unit_x_;
    float step_, inverse_step_;
    std::array<float, 3> shares_{};
    std::array<std::uint8_t, 3> order_;
    Coordinates first_;
};

// As prediction(points), which compilers work out one axis at a time.
HWY_INLINE Coordinates predict(const Prediction& prediction, std::span<const IntTriple> points) {
    constexpr hn::CappedTag<std::int32_t, triple_lanes> axes;
    IntTriple guess;
    for (std::size_t axis = 0; axis < triple_lanes; axis += Lanes(axes)) {
        auto sum = Set(axes, 1 << (weight_bits - 1));
        for (std::size_t tap = 0; tap < prediction.taps.size(); ++tap)
            sum = Add(sum, Mul(Set(axes, prediction.weights[tap]), Load(axes, &points[prediction.taps[tap]][axis])));
        Store(hn::ShiftRight<weight_bits>(sum), axes, &guess[axis]);
    }
    return {guess[0], guess[1], guess[2]};
}

}  // namespace

bool curve_fit_kernel(std::span<const CurveTarget> targets, std::uint32_t resolution,
                      const std::optional<Coordinates>& given_first, std::span<const Prediction> schedule,
                      std::span<IntTriple> residuals, FittedCurve& curve) {
    // The first key is free at the lattice's centre, and anywhere else costs the same however near it is.
    Coordinates first = given_first.value_or(Coordinates{});
    const double off_centre = dot(targets[0].y, targets[0].y);
    if (!given_first && off_centre > targets[0].miss_limit * (1 + off_centre)) {
        constexpr float nearest_wins = 100;  // Bits; enough that accuracy outweighs the residual's cost.
        if (!KeySearch(resolution, {}, {}).run(targets[0], {}, nearest_wins, residuals[0], first)) return false;
    }
    curve.keys[0] = first;

    const KeySearch search(resolution, curve.style, first);
    std::array<IntTriple, max_coded_keys> points;
    points[0] = {};
    // Of a set of twins, the first to be coded chooses for all, and leaves its choice in the place of the earliest.
    std::bitset<max_coded_keys> is_chosen;
    is_chosen[0] = true;
    for (std::size_t i = 0; i < schedule.size(); ++i) {
        const Prediction& prediction = schedule[i];
        const CurveTarget& target = targets[prediction.key];
        const Coordinates guess = predict(prediction, points);
        if (is_chosen[target.twin]) {
            const auto residual = residual_to(points[target.twin], guess, curve.style.step_bits);
            if (!residual) return false;
            residuals[i] = *residual;
        } else {
            if (!search.run(target, guess, accuracy_bits(prediction.stride), residuals[i], curve.keys[target.twin]))
                return false;
            const auto point = [&](std::size_t k) { return guess[k] + (residuals[i][k] << curve.style.step_bits); };
            points[target.twin] = {{point(0), point(1), point(2)}};
            is_chosen[target.twin] = true;
        }
        if (target.twin == prediction.key) continue;
        points[prediction.key] = points[target.twin];
        curve.keys[prediction.key] = curve.keys[target.twin];
    }
    return true;
}

}  // namespace cubewarp::stream::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace cubewarp::stream {

HWY_EXPORT(curve_fit_kernel);

bool fit_curve(std::span<const CurveTarget> targets, std::uint32_t resolution, const std::optional<Coordinates>& first,
               Schedules& schedules, FittedCurve& curve) {
    assert(!targets.empty() && targets.size() <= max_coded_keys);
    const std::span<const Prediction> schedule = schedules.of(curve.style.filter, targets.size());
    std::array<IntTriple, max_coded_keys> residuals;
    if (!HWY_DYNAMIC_DISPATCH(curve_fit_kernel)(targets, resolution, first, schedule, residuals, curve)) return false;
    curve.bits = schedule.empty() ? 0 : residual_bits(ContextRule::parent, std::span(residuals).first(schedule.size()));
    if (curve.style.shear.has_shares()) curve.bits += shear_bits;
    return true;
}

}  // namespace cubewarp::stream
#endif
