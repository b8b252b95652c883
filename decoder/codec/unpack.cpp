// A code is three digits and a chart in mixed radix, so splitting it takes three divisions. They are done in float
// lanes, and corrected in integers. Wide vectors cut the codes out of the bytes themselves. Narrow ones cannot shift
// each lane by its own amount, so there codes are cut out one by one, unless they are of 16 or 32 bits.
#include "decoder/codec/unpack.hpp"

#include <algorithm>
#include <bit>
#include <cassert>
#include <cstring>

#include "decoder/codec/scalar.hpp"
#include "decoder/codec/tuning.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "decoder/codec/unpack.cpp"
#include <hwy/foreach_target.h>
// This must follow foreach_target.h.
#include <hwy/highway.h>

#include "decoder/codec/divisor-inl.hpp"
#include "decoder/codec/simd-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace cubewarp::HWY_NAMESPACE {
namespace {

static_assert(std::endian::native == std::endian::little, "codes are loaded as they lie in memory");

// The estimate drops this many low bits of a wide code, so that it converts from a signed lane.
unsigned estimate_shift(unsigned bits) {
    return bits > 31 ? bits - 31 : 0;
}

// `load(i, low, top)` gives the low 32 bits of a vector of codes, and the codes shifted down by estimate_shift.
template <class LoadCodes>
HWY_INLINE void split(const PackedTrack& track, std::size_t count, DigitBatch& batch, LoadCodes load) {
    const Grid& grid = track.grid;
    // Dividing by a whole plane first keeps each quotient as small as one digit.
    const Divisor plane(grid.levels[0] * grid.levels[1], static_cast<float>(1U << estimate_shift(track.bits)));
    const Divisor row(grid.levels[0]);

    // As one loop the divisions would wait on each other; as two, the processor overlaps successive passes.
    for (std::size_t i = 0; i < count; i += Lanes(ints)) {
        Ints low;
        Ints top;
        load(i, low, top);
        Store(plane.divide(top, low), ints, &batch.axis[2][i]);
        Store(low, ints, &batch.axis[0][i]);
    }
    for (std::size_t i = 0; i < count; i += Lanes(ints)) {
        Ints low = Load(ints, &batch.axis[0][i]);
        Store(row.divide(low, low), ints, &batch.axis[1][i]);
        Store(low, ints, &batch.axis[0][i]);
    }
}

// The third axis holds all that split() left of each code. This takes the chart out of it.
HWY_INLINE void split_charts(const PackedTrack& track, std::size_t count, DigitBatch& batch) {
    const Grid& grid = track.grid;
    // Nearly all tracks have one chart and no bit to spare, and then even a damaged code wraps round only once.
    if (grid.charts == 1 && std::uint64_t{1} << track.bits <= 2 * grid.code_count()) {
        for (std::size_t i = 0; i < count; i += Lanes(ints)) {
            const Words high = BitCast(words, Load(ints, &batch.axis[2][i]));
            Store(BitCast(ints, Min(high, Sub(high, Set(words, grid.levels[2])))), ints, &batch.axis[2][i]);
            Store(Zero(ints), ints, &batch.chart[i]);
        }
        return;
    }
    const Divisor depth(grid.levels[2]);
    const Ints chart_mask = Set(ints, static_cast<std::int32_t>(grid.charts - 1));
    for (std::size_t i = 0; i < count; i += Lanes(ints)) {
        Ints high = Load(ints, &batch.axis[2][i]);
        Store(And(depth.divide(high, high), chart_mask), ints, &batch.chart[i]);
        Store(high, ints, &batch.axis[2][i]);
    }
}

// Whether Divisor's reasoning covers every code of this width. It does for all but the most lopsided grids.
bool fits_lanes(const PackedTrack& track) {
    const std::uint64_t plane = std::uint64_t{track.grid.levels[0]} * track.grid.levels[1];
    constexpr unsigned quotient_bits = 19;  // Within Divisor's limit of 20.
    return plane < (1U << 31) && plane << quotient_bits >= std::uint64_t{1} << track.bits;
}

// Whether unpack_in_vectors() serves: a vector's codes fill whole bytes, and the last loads stay in the payload.
bool fits_vectors(const PackedTrack& track, std::size_t first, std::size_t count) {
    const std::size_t lanes = Lanes(words);
    const std::uint64_t last_start = std::uint64_t{first + (count - 1) / lanes * lanes} * track.bits / 8;
    const std::size_t words_read = track.bits < 32 ? lanes + 1 : 2 * lanes + 2;
    return lanes % 8 == 0 && first % 8 == 0 && last_start + 4 * words_read <= track.codes.size() + track.slack;
}

// Each lane fetches the word that its code starts in and the next, and for a wide code a third.
void unpack_in_vectors(const PackedTrack& track, const std::uint8_t* codes, std::size_t count, DigitBatch& batch) {
    const int bits = static_cast<int>(track.bits);
    const auto lanes = static_cast<std::uint32_t>(Lanes(words));
    const Words starts = Mul(Iota(words, 0), Set(words, track.bits));
    const auto places = IndicesFromVec(words, And(hn::ShiftRight<5>(starts), Set(words, lanes - 1)));
    const auto fetch = [&](std::size_t i, std::size_t k) HWY_ATTR {
        return TableLookupLanes(load_bytes(words, codes + i / 8 * bits + 4 * k), places);
    };
    // The 32 bits from each code's start. A shift by 32 is not defined, so it is done in two.
    const Words down = And(starts, Set(words, 31));
    const Words up = Sub(Set(words, 31), down);
    const auto join = [&](Words word, Words next) HWY_ATTR { return Or(Shr(word, down), Shl(Add(next, next), up)); };

    if (bits < 32) {
        split(track, count, batch, [&](std::size_t i, Ints& low, Ints& top) HWY_ATTR {
            low = top = BitCast(ints, And(join(fetch(i, 0), fetch(i, 1)), Set(words, (1U << bits) - 1)));
        });
        return;
    }

    // The last of these codes start beyond one vector of words.
    const auto is_beyond = TestBit(starts, Set(words, 32 * lanes));
    const auto shift = static_cast<int>(estimate_shift(track.bits));
    split(track, count, batch, [&](std::size_t i, Ints& low, Ints& top) HWY_ATTR {
        const auto word = [&](std::size_t k)
                              HWY_ATTR { return IfThenElse(is_beyond, fetch(i, k + lanes), fetch(i, k)); };
        const Words second = word(1);
        const Words lower = join(word(0), second);
        const Words both = Or(ShiftRightSame(lower, shift), ShiftLeftSame(join(second, word(2)), 32 - shift));
        low = BitCast(ints, lower);
        top = And(BitCast(ints, both), Set(ints, INT32_MAX));
    });
}

// Any width: scalar code cuts the codes out, using the batch itself as scratch space.
void unpack_any_width(const PackedTrack& track, std::size_t first, std::size_t count, DigitBatch& batch) {
    const unsigned bits = track.bits;
    const unsigned shift = estimate_shift(bits);
    const std::uint64_t mask = (std::uint64_t{1} << bits) - 1;
    const std::uint8_t* codes = track.codes.data();
    const std::size_t size = track.codes.size() + track.slack;

    std::uint64_t bit = std::uint64_t{first} * bits;
    for (std::size_t i = 0; i < hwy::RoundUpTo(count, Lanes(ints)); ++i, bit += bits) {
        const auto at = static_cast<std::size_t>(bit / 8);
        std::uint64_t word = 0;
        if (HWY_LIKELY(at + 8 <= size)) {
            std::memcpy(&word, codes + at, 8);
        } else {
            for (std::size_t k = at; k < size; ++k) word |= std::uint64_t{codes[k]} << (8 * (k - at));
        }
        const std::uint64_t code = (word >> (bit % 8)) & mask;
        batch.axis[0][i] = static_cast<std::int32_t>(code);
        batch.axis[1][i] = static_cast<std::int32_t>(code >> shift);
    }

    split(track, count, batch, [&](std::size_t i, Ints& low, Ints& top) HWY_ATTR {
        low = Load(ints, &batch.axis[0][i]);
        top = Load(ints, &batch.axis[1][i]);
    });
}

}  // namespace

void unpack_kernel(const PackedTrack& track, std::size_t first, std::size_t count, DigitBatch& batch) {
    const std::uint8_t* codes = track.codes.data() + std::uint64_t{first} * track.bits / 8;
    const bool whole_vectors = count % Lanes(ints) == 0;
    if (takes_shortcuts && track.bits == 0) {
        // A quarter of real tracks hold still.
        for (std::size_t i = 0; i < count; i += Lanes(ints)) {
            for (auto& digits : batch.axis) Store(Zero(ints), ints, &digits[i]);
            Store(Zero(ints), ints, &batch.chart[i]);
        }
        return;
    }
    if (!fits_lanes(track)) {
        batch = {};
        for (std::size_t i = 0; i < count; ++i) {
            batch.set(i, scalar::split_code(track.grid, scalar::read_code(track.codes, track.bits, first + i)));
        }
        return;
    }
    if (track.bits == 16 && whole_vectors) {
        split(track, count, batch, [=](std::size_t i, Ints& low, Ints& top) HWY_ATTR {
            low = top = PromoteTo(ints, load_bytes(hn::Rebind<std::uint16_t, IntTag>(), codes + 2 * i));
        });
    } else if (takes_shortcuts && track.bits == 32 && whole_vectors) {
        split(track, count, batch, [=](std::size_t i, Ints& low, Ints& top) HWY_ATTR {
            const auto code = load_bytes(words, codes + 4 * i);
            low = BitCast(ints, code);
            top = BitCast(ints, hn::ShiftRight<1>(code));
        });
    } else if (fits_vectors(track, first, count)) {
        unpack_in_vectors(track, codes, count, batch);
    } else {
        unpack_any_width(track, first, count, batch);
    }
    split_charts(track, count, batch);
}

}  // namespace cubewarp::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace cubewarp {

HWY_EXPORT(unpack_kernel);

void unpack(const PackedTrack& track, std::size_t first, std::size_t count, DigitBatch& batch) {
    assert(count <= DigitBatch::capacity && first + count <= track.count);
    HWY_DYNAMIC_DISPATCH(unpack_kernel)(track, first, count, batch);
}

}  // namespace cubewarp
#endif
