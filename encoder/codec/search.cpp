// Each lane holds one key. The key is projected onto its face of the cube and unwarped, which gives the two digits that
// bracket it on each axis. The eight codes that those make are then compared, with no division and no trigonometry.
#include "encoder/codec/search.hpp"

#include <algorithm>
#include <array>
#include <cassert>

#include "decoder/math/angles.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "encoder/codec/search.cpp"
#include <hwy/foreach_target.h>
// This must follow foreach_target.h.
#include <hwy/highway.h>

#include "decoder/codec/simd-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace cubewarp::HWY_NAMESPACE {
namespace {

// With p a key on its face and c = p + e a code, the miss is (|p|^2 |e|^2 - (p.e)^2) / (|p|^2 |c|^2). This form
// has no cancellation in floats, and each of its three sums takes one term from each axis.
struct Terms {
    Floats offset;  // |p|^2 |e|^2
    Floats along;   // p.e
    Floats length;  // |c|^2
};

HWY_INLINE Terms sum(const Terms& a, const Terms& b) {
    return {Add(a.offset, b.offset), Add(a.along, b.along), Add(a.length, b.length)};
}

// The two digits that bracket the key on one axis.
struct Bracket {
    Floats digit_below, digit_above;
    Terms below, above;
};

// A code, with its miss as a fraction so that comparing needs no division. Bit k of `corner` is set above on axis k.
struct Candidate {
    Floats numerator, denominator;
    Ints corner;
};

HWY_INLINE Candidate candidate(const Terms& terms, std::int32_t corner) {
    return {Sub(terms.offset, Mul(terms.along, terms.along)), terms.length, Set(ints, corner)};
}

HWY_INLINE Candidate nearer(const Candidate& a, const Candidate& b) {
    const auto second = Lt(Mul(b.numerator, a.denominator), Mul(a.numerator, b.denominator));
    return {IfThenElse(second, b.numerator, a.numerator), IfThenElse(second, b.denominator, a.denominator),
            IfThenElse(RebindMask(ints, second), b.corner, a.corner)};
}

// The inverse warp need only land well inside the right cell, and each pass about doubles the digits that are right.
HWY_INLINE int newton_passes_for(std::uint32_t resolution) {
    if (resolution <= 512) return 1;
    return resolution <= 65536 ? 2 : 3;
}

class Search {
  public:
    HWY_INLINE explicit Search(const Grid& grid)
        : grid_(grid),
          inverse_reference_(narrow(conjugate(scalar::cube_point(grid.reference)))),
          has_reference_(!grid.reference.is_identity()),
          half_resolution_(0.5F * static_cast<float>(grid.resolution)),
          step_(1 / half_resolution_),
          newton_passes_(newton_passes_for(grid.resolution)) {}

    // Searches one vector of keys and returns their misses.
    HWY_INLINE Floats run(const Quat* keys, Digits* digits) const {
        Quats q;
        LoadInterleaved4(floats, keys->data(), q.x, q.y, q.z, q.w);
        if (has_reference_) q = multiply(inverse_reference_, q);
        const Ints chart = choose_chart(q);

        const Floats least_w = Set(floats, static_cast<float>(least_projected_w));
        const Floats scale = Div(Set(floats, 1), CopySignToAbs(Max(Abs(q.w), least_w), q.w));
        const Quats p{Mul(q.x, scale), Mul(q.y, scale), Mul(q.z, scale), Set(floats, 1)};
        const Floats length = squared_length(p);
        const Bracket x = bracket(0, p.x, length);
        const Bracket y = bracket(1, p.y, length);
        Bracket z = bracket(2, p.z, length);
        // The constant 1 in w is part of every code's length, so one axis carries it.
        z.below.length = Add(z.below.length, p.w);
        z.above.length = Add(z.above.length, p.w);

        const auto best_z = [&z](const Terms& xy, std::int32_t corner) HWY_ATTR {
            return nearer(candidate(sum(xy, z.below), corner), candidate(sum(xy, z.above), corner + 4));
        };
        const Candidate best = nearer(nearer(best_z(sum(x.below, y.below), 0), best_z(sum(x.above, y.below), 1)),
                                      nearer(best_z(sum(x.below, y.above), 2), best_z(sum(x.above, y.above), 3)));

        const auto digit = [&best](const Bracket& axis, std::int32_t bit) HWY_ATTR {
            const auto above = RebindMask(floats, TestBit(best.corner, Set(ints, bit)));
            return ConvertTo(ints, IfThenElse(above, axis.digit_above, axis.digit_below));
        };
        StoreInterleaved2(Or(digit(x, 1), hn::ShiftLeft<16>(digit(y, 2))), Or(digit(z, 4), hn::ShiftLeft<16>(chart)),
                          ints, reinterpret_cast<std::int32_t*>(digits));
        return Div(best.numerator, Mul(best.denominator, length));
    }

  private:
    // Moves each key's largest component into w.
    HWY_INLINE Ints choose_chart(Quats& q) const {
        Ints face = Zero(ints);
        if (grid_.charts == 1) return face;
        Floats largest = Abs(q.w);
        const auto consider = [&](Floats component, std::int32_t its_face) HWY_ATTR {
            face = IfThenElse(RebindMask(ints, Gt(Abs(component), largest)), Set(ints, its_face), face);
            largest = Max(largest, Abs(component));
        };
        consider(q.x, 1);
        consider(q.y, 2);
        consider(q.z, 3);
        q = swap_face(q, face);
        const auto sign = static_cast<std::int32_t>((grid_.charts - 1) & chart_sign);
        return Or(face, And(BroadcastSignBit(BitCast(ints, q.w)), Set(ints, sign)));
    }

    HWY_INLINE Floats unwarp(Floats y) const {
        const Floats cubic = Set(floats, static_cast<float>(warp_weight));
        const Floats linear = Set(floats, static_cast<float>(1 - warp_weight));
        Floats x = Div(y, Add(linear, Mul(cubic, Abs(y))));
        for (int pass = 0; pass < newton_passes_; ++pass) {
            const Floats square = Mul(cubic, Mul(x, x));
            const Floats twice = Add(square, square);
            x = Div(Add(Mul(twice, x), y), Add(Add(twice, square), linear));
        }
        return x;
    }

    HWY_INLINE Bracket bracket(std::size_t axis, Floats y, Floats length) const {
        const Floats half_origin = Set(floats, 0.5F * static_cast<float>(grid_.origin[axis]));
        const Floats last = Set(floats, static_cast<float>(grid_.levels[axis] - 1));
        const Floats position = Sub(Mul(unwarp(y), Set(floats, half_resolution_)), half_origin);
        const Floats below = Floor(Min(Max(position, Zero(floats)), last));
        const Floats above = Min(Add(below, Set(floats, 1)), last);
        const auto terms = [&](Floats digit) HWY_ATTR {
            const Floats code = warp(Mul(Add(digit, half_origin), Set(floats, step_)));
            const Floats offset = Sub(code, y);
            return Terms{Mul(Mul(offset, offset), length), Mul(offset, y), Mul(code, code)};
        };
        return {below, above, terms(below), terms(above)};
    }

    Grid grid_;
    Quat inverse_reference_;
    bool has_reference_;
    float half_resolution_;
    float step_;
    int newton_passes_;
};

}  // namespace

Misses search_kernel(const Grid& grid, std::span<const Quat> keys, std::span<Digits> digits) {
    const Search search(grid);
    Floats largest = Zero(floats);
    Misses misses;

    // Groups are as wide as the widest vector, so that every instruction set adds the misses in one order.
    HWY_ALIGN std::array<float, max_lanes> group_misses;
    std::array<double, max_lanes> sums{};
    std::array<Quat, max_lanes> padded;
    HWY_ALIGN std::array<Digits, max_lanes> found;
    for (std::size_t first = 0; first < keys.size(); first += max_lanes) {
        const std::size_t count = std::min(max_lanes, keys.size() - first);
        const Quat* group = &keys[first];
        if (count < max_lanes) {
            padded.fill(*group);
            std::copy_n(group, count, padded.begin());
            group = padded.data();
        }
        for (std::size_t i = 0; i < count; i += Lanes(floats)) {
            const Floats miss = search.run(group + i, &found[i]);
            largest = Max(largest, miss);
            Store(miss, floats, &group_misses[i]);
        }
        const auto keep = [&](std::size_t kept) HWY_ATTR {
            std::copy_n(found.begin(), kept, &digits[first]);
            for (std::size_t i = 0; i < kept; ++i) sums[i] += group_misses[i];
        };
        // With a constant count, the usual case compiles to a few vector instructions.
        if (count == max_lanes) {
            keep(max_lanes);
        } else {
            keep(count);
        }
    }
    misses.largest = GetLane(MaxOfLanes(floats, largest));
    for (const double lane : sums) misses.sum += lane;
    return misses;
}

}  // namespace cubewarp::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace cubewarp {

HWY_EXPORT(search_kernel);

Misses find_nearest(const Grid& grid, std::span<const Quat> keys, std::span<Digits> digits) {
    assert(digits.size() >= keys.size());
    return HWY_DYNAMIC_DISPATCH(search_kernel)(grid, keys, digits);
}

}  // namespace cubewarp
#endif
