#include "encoder/budget/probes.hpp"

#include <cassert>
#include <cmath>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "encoder/budget/probes.cpp"
#include <hwy/foreach_target.h>
// This must follow foreach_target.h.
#include <hwy/highway.h>

#include "decoder/codec/simd-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace cubewarp::HWY_NAMESPACE {
namespace {

struct Vectors {
    Floats x, y, z;
};

HWY_INLINE Vectors load(const Series& series, std::size_t group, std::size_t lane) {
    const auto& [x, y, z] = series[group];
    return {LoadU(floats, &x[lane]), LoadU(floats, &y[lane]), LoadU(floats, &z[lane])};
}

HWY_INLINE Floats squared(const Vectors& v) {
    return Add(Add(Mul(v.x, v.x), Mul(v.y, v.y)), Mul(v.z, v.z));
}

HWY_INLINE Vectors shifted(const Vectors& e, const Vectors& w) {
    return {Add(e.x, w.x), Add(e.y, w.y), Add(e.z, w.z)};
}

HWY_INLINE Vectors turned(const Vectors& e, const Vectors& w, const Vectors& r) {
    return {Add(e.x, Sub(Mul(w.y, r.z), Mul(w.z, r.y))), Add(e.y, Sub(Mul(w.z, r.x), Mul(w.x, r.z))),
            Add(e.z, Sub(Mul(w.x, r.y), Mul(w.y, r.x)))};
}

HWY_INLINE Vectors in_every_lane(const std::array<float, 3>& v) {
    return {Set(floats, v[0]), Set(floats, v[1]), Set(floats, v[2])};
}

// `second` is the square of an error, as a fraction of the limit.
HWY_INLINE void add_penalty(Floats second, Floats& soft, Floats& excess) {
    // The offset keeps the power clear of denormals, which are slow.
    const Floats fourth = Add(Mul(second, second), Set(floats, 1e-6F));
    const Floats eighth = Mul(fourth, fourth);
    soft = Add(soft, Mul(eighth, eighth));
    excess = Add(excess, Max(Sub(second, Set(floats, 1)), Zero(floats)));
}

template <Effect effect>
HWY_INLINE Vectors changed(const Probe& probe, std::size_t group, std::size_t lane, const Vectors& origin,
                           const Vectors& w) {
    const Vectors e = load(probe.error, group, lane);
    if constexpr (effect == Effect::shift) return shifted(e, w);
    const Vectors p = load(probe.position, group, lane);
    const Vectors r{Sub(p.x, origin.x), Sub(p.y, origin.y), Sub(p.z, origin.z)};
    if constexpr (effect == Effect::stretch)
        return {Add(e.x, Mul(w.x, r.x)), Add(e.y, Mul(w.y, r.y)), Add(e.z, Mul(w.z, r.z))};
    return turned(e, w, r);
}

template <Effect effect>
void apply_effect(std::span<Probe> probes, const Series& origin, const Series& change) {
    for (Probe& probe : probes) {
        for (std::size_t group = 0; group < change.size(); ++group) {
            for (std::size_t lane = 0; lane < series_group; lane += Lanes(floats)) {
                const Vectors error =
                    changed<effect>(probe, group, lane, load(origin, group, lane), load(change, group, lane));
                StoreU(error.x, floats, &probe.error[group][0][lane]);
                StoreU(error.y, floats, &probe.error[group][1][lane]);
                StoreU(error.z, floats, &probe.error[group][2][lane]);
            }
        }
    }
}

template <Effect effect>
Penalty penalty_of_effect(std::span<const Probe> probes, const Series& origin, const Series& change, double limit) {
    const Floats scale = Set(floats, static_cast<float>(1 / (limit * limit)));
    std::array<float, series_group> soft_sums;
    std::array<float, series_group> excess_sums;
    for (std::size_t lane = 0; lane < series_group; lane += Lanes(floats)) {
        Floats soft = Zero(floats);
        Floats excess = Zero(floats);
        for (const Probe& probe : probes) {
            for (std::size_t group = 0; group < change.size(); ++group) {
                const Floats second = Mul(
                    squared(changed<effect>(probe, group, lane, load(origin, group, lane), load(change, group, lane))),
                    scale);
                add_penalty(second, soft, excess);
            }
        }
        StoreU(soft, floats, &soft_sums[lane]);
        StoreU(excess, floats, &excess_sums[lane]);
    }
    Penalty penalty;
    for (std::size_t lane = 0; lane < series_group; ++lane) {
        penalty.soft += soft_sums[lane];
        penalty.excess += excess_sums[lane];
    }
    return penalty;
}

}  // namespace

void apply_kernel(std::span<Probe> probes, Effect effect, const Series& origin, const Series& change) {
    switch (effect) {
        case Effect::turn: return apply_effect<Effect::turn>(probes, origin, change);
        case Effect::shift: return apply_effect<Effect::shift>(probes, origin, change);
        case Effect::stretch: return apply_effect<Effect::stretch>(probes, origin, change);
    }
}

Penalty penalty_kernel(std::span<const Probe> probes, Effect effect, const Series& origin, const Series& change,
                       double limit) {
    if (effect == Effect::turn) return penalty_of_effect<Effect::turn>(probes, origin, change, limit);
    if (effect == Effect::shift) return penalty_of_effect<Effect::shift>(probes, origin, change, limit);
    return penalty_of_effect<Effect::stretch>(probes, origin, change, limit);
}

void prices_kernel(std::span<const ProbeAtKey> probes, Effect effect, const KeyErrors& changes, PenaltyRates rates,
                   Prices& prices) {
    for (std::size_t lane = 0; lane < priced_errors; lane += Lanes(floats)) {
        const Vectors w{LoadU(floats, &changes[0][lane]), LoadU(floats, &changes[1][lane]),
                        LoadU(floats, &changes[2][lane])};
        Floats soft = Zero(floats);
        Floats excess = Zero(floats);
        for (const ProbeAtKey& probe : probes) {
            const Vectors e = in_every_lane(probe.error);
            add_penalty(squared(effect == Effect::shift ? shifted(e, w) : turned(e, w, in_every_lane(probe.offset))),
                        soft, excess);
        }
        const Floats price = Add(Mul(soft, Set(floats, rates.soft)), Mul(excess, Set(floats, rates.excess)));
        StoreU(Add(price, LoadU(floats, &prices[lane])), floats, &prices[lane]);
    }
}

double largest_kernel(std::span<const Probe> probes) {
    Floats largest = Zero(floats);
    for (const Probe& probe : probes) {
        for (std::size_t group = 0; group < probe.error.size(); ++group) {
            for (std::size_t lane = 0; lane < series_group; lane += Lanes(floats))
                largest = Max(largest, squared(load(probe.error, group, lane)));
        }
    }
    return std::sqrt(static_cast<double>(GetLane(MaxOfLanes(floats, largest))));
}

}  // namespace cubewarp::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace cubewarp {

HWY_EXPORT(apply_kernel);
HWY_EXPORT(penalty_kernel);
HWY_EXPORT(prices_kernel);
HWY_EXPORT(largest_kernel);

void apply_change(std::span<Probe> probes, Effect effect, const Series& origin, const Series& change) {
    HWY_DYNAMIC_DISPATCH(apply_kernel)(probes, effect, origin, change);
}

Penalty penalty_after_change(std::span<const Probe> probes, Effect effect, const Series& origin, const Series& change,
                             double limit) {
    return HWY_DYNAMIC_DISPATCH(penalty_kernel)(probes, effect, origin, change, limit);
}

void add_prices(std::span<const ProbeAtKey> probes, Effect effect, const KeyErrors& changes, PenaltyRates rates,
                Prices& prices) {
    assert(effect != Effect::stretch);
    HWY_DYNAMIC_DISPATCH(prices_kernel)(probes, effect, changes, rates, prices);
}

double largest_error(std::span<const Probe> probes) {
    return HWY_DYNAMIC_DISPATCH(largest_kernel)(probes);
}

}  // namespace cubewarp
#endif
