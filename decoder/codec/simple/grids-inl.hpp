// From a group's fields to its grids, with a track in each lane. One by one, that is as much work as a short track's
// keys. It checks all that is_valid() does, and works out the very floats that an Expansion holds.
#if defined(CUBEWARP_SIMPLE_GRIDS_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef CUBEWARP_SIMPLE_GRIDS_INL
#undef CUBEWARP_SIMPLE_GRIDS_INL
#else
#define CUBEWARP_SIMPLE_GRIDS_INL
#endif

#include <algorithm>
#include <array>
#include <cstdint>

#include "decoder/codec/divisor-inl.hpp"
#include "decoder/codec/simple/headers-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace cubewarp::HWY_NAMESPACE::simple {

// The names are those of Grid and Expansion.
struct Grids {
    std::array<Column<std::int32_t>, 3> levels;
    std::array<Column<float>, 3> half_origin;
    Column<float> cubic, linear;
    std::array<Column<float>, 4> reference;  // The identity, for a track that has none.
};

using Verdicts = hn::Mask<IntTag>;

HWY_INLINE Ints load_column(const Column<std::uint32_t>& column, std::size_t first) {
    return BitCast(ints, Load(words, &column[first]));
}

// As short_varint().
HWY_INLINE Ints short_varints(Ints word) {
    const Ints ends = AndNot(word, Set(ints, 0x808080));
    word = And(word, Xor(ends, Sub(ends, Set(ints, 1))));
    return Or3(And(word, Set(ints, 127)), And(hn::ShiftRight<1>(word), Set(ints, 127 << 7)),
               And(hn::ShiftRight<2>(word), Set(ints, 127 << 14)));
}

HWY_INLINE Ints unzigzag(Ints number) {
    return Xor(hn::ShiftRight<1>(number), Neg(And(number, Set(ints, 1))));
}

template <class Vector>
HWY_INLINE Verdicts is_outside(Vector value, Vector least, Vector most) {
    return RebindMask(ints, Or(Lt(value, least), Gt(value, most)));
}

// Gives `function(tag, step, number)` for each lane, where step = 2 / resolution. Like Expansion, it works in doubles.
template <class Function>
HWY_INLINE Floats in_doubles(Ints resolution, Ints number, Function function) {
    constexpr hn::Repartition<double, FloatTag> doubles;
    constexpr hn::Half<IntTag> half;
    const auto on_half = [&](auto resolutions, auto numbers) HWY_ATTR {
        const auto step = Div(Set(doubles, 2), PromoteTo(doubles, resolutions));
        return DemoteTo(hn::Half<FloatTag>(), function(doubles, step, PromoteTo(doubles, numbers)));
    };
    resolution = Max(resolution, Set(ints, 1));  // A lane may hold no track, or an unsound one.
    return Combine(floats, on_half(UpperHalf(half, resolution), UpperHalf(half, number)),
                   on_half(LowerHalf(half, resolution), LowerHalf(half, number)));
}

// Which grids have too many codes for their bits or for our divisions, or so few that a code could wrap round twice.
HWY_INLINE Verdicts misfit_codes(const Grids& grids, std::size_t first, Ints bits) {
    const auto levels = [&](std::size_t axis) HWY_ATTR { return Load(ints, &grids.levels[axis][first]); };
    // Products in floats find those that would overflow in words.
    const Floats plane = Mul(ConvertTo(floats, levels(0)), ConvertTo(floats, levels(1)));
    const auto is_large = Or(Gt(plane, Set(floats, 1 << FloatDivisor::dividend_bits)),
                             Gt(Mul(plane, ConvertTo(floats, levels(2))), Set(floats, 0x1p31F)));
    const Words codes = Mul(Mul(BitCast(words, levels(0)), BitCast(words, levels(1))), BitCast(words, levels(2)));
    const Words most = Shl(Set(words, 1), BitCast(words, bits));
    return Or(RebindMask(ints, is_large), is_outside(codes, hn::ShiftRight<1>(most), most));
}

// This and the next fill a vector of tracks from `first` on, and say which of them are not simple and sound.
HWY_INLINE Verdicts read_windows(const Headers& headers, std::size_t first, Grids& grids) {
    const auto field = [&](std::size_t k) HWY_ATTR { return short_varints(load_column(headers.fields[k], first)); };
    const Ints one = Set(ints, 1);
    const Ints resolution = field(Headers::resolution);
    static_assert(max_resolution >= 1 << 21, "three bytes cannot exceed it");
    Verdicts faults = Lt(resolution, one);

    for (std::size_t axis = 0; axis < 3; ++axis) {
        const Ints levels = field(Headers::axes + 2 * axis);
        const Ints origin = unzigzag(field(Headers::axes + 2 * axis + 1));
        const Ints last_origin = hn::ShiftLeft<1>(Sub(resolution, Sub(levels, one)));
        faults = Or(faults, is_outside(levels, one, Set(ints, max_levels)));
        faults = Or(faults, is_outside(origin, Neg(Add(resolution, resolution)), last_origin));
        Store(levels, ints, &grids.levels[axis][first]);
        Store(Mul(ConvertTo(floats, origin), Set(floats, 0.5F)), floats, &grids.half_origin[axis][first]);
    }

    const auto cubic = [](auto tag, auto step, auto /*number*/)
                           HWY_ATTR { return Mul(Mul(Mul(Set(tag, warp_weight), step), step), step); };
    const auto linear = [](auto tag, auto step, auto /*number*/)
                            HWY_ATTR { return Mul(Set(tag, 1 - warp_weight), step); };
    Store(in_doubles(resolution, one, cubic), floats, &grids.cubic[first]);
    Store(in_doubles(resolution, one, linear), floats, &grids.linear[first]);
    return Or(faults, misfit_codes(grids, first, load_column(headers.bits, first)));
}

HWY_INLINE Verdicts read_references(const Headers& headers, std::size_t first, Grids& grids) {
    const auto is_there = TestBit(load_column(headers.flags, first), Set(ints, packed_has_reference));
    const auto word = [&](std::size_t k)
                          HWY_ATTR { return IfThenElseZero(is_there, load_column(headers.fields[k], first)); };
    const Ints chart = And(word(Headers::chart), Set(ints, 255));
    const Ints fineness = IfThenElse(is_there, short_varints(word(Headers::fineness)), Set(ints, 1));
    Verdicts faults = Or(Gt(chart, Set(ints, 7)), Lt(fineness, Set(ints, 1)));

    const auto coordinate = [&](std::size_t axis) HWY_ATTR {
        const Ints steps = unzigzag(short_varints(word(Headers::steps + axis)));
        faults = Or(faults, Gt(Abs(steps), fineness));
        // As scalar::warp().
        return in_doubles(fineness, steps, [](auto tag, auto step, auto number) HWY_ATTR {
            const auto x = Mul(step, number);
            return Add(Mul(Mul(Mul(Set(tag, warp_weight), x), x), x), Mul(Set(tag, 1 - warp_weight), x));
        });
    };
    const Quats q = swap_face({coordinate(0), coordinate(1), coordinate(2), Set(floats, 1)}, And(chart, Set(ints, 3)));
    const std::array<Floats, 4> components{q.x, q.y, q.z, q.w};
    for (std::size_t k = 0; k < 4; ++k) Store(Xor(components[k], sign_of(chart)), floats, &grids.reference[k][first]);
    return faults;
}

// Returns the number of tracks before the first that is not simple and sound.
HWY_NOINLINE HWY_FLATTEN inline std::size_t read_grids(const Headers& headers, Grids& grids) {
    for (std::size_t first = 0; first < headers.size; first += lanes) {
        const Verdicts faults = Or(read_windows(headers, first, grids), read_references(headers, first, grids));
        const std::intptr_t lane = FindFirstTrue(ints, faults);
        if (lane >= 0) return std::min(headers.size, first + static_cast<std::size_t>(lane));
    }
    return headers.size;
}

}  // namespace cubewarp::HWY_NAMESPACE::simple
HWY_AFTER_NAMESPACE();

#endif
