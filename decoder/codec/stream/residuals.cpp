// Only finding where each triple ends has to be serial. So one pass does just that, and a second takes the values
// out of the plain bits in SIMD.
#include "decoder/codec/stream/residuals.hpp"

#include <cassert>

#include "decoder/codec/stream/residual_tables.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "decoder/codec/stream/residuals.cpp"
#include <hwy/foreach_target.h>
// This must follow foreach_target.h.
#include <hwy/highway.h>

#include "decoder/codec/simd-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace cubewarp::HWY_NAMESPACE {
namespace {

using stream::max_triples;
namespace shape = stream::shape;

// One load holds a triple and the next codeword.
static_assert(2 * stream::max_code_length + stream::max_size <= stream::BitReader::peek_bits);
static_assert(3 * (stream::max_order + stream::max_joined_prefix) <= stream::max_size);

// What the first pass finds. The shape of a run's triple, or of an escaped one, has no widths and so yields zeros
// whatever its head and tail hold.
struct alignas(64) Scan {
    std::array<std::int32_t, max_triples> shapes;
    std::array<std::int32_t, max_triples> heads;  // The 32 bits from a triple's start, which hold its first value.
    std::array<std::int32_t, max_triples> tails;  // The 32 bits before its end, which hold the other two.

    struct Escape {
        std::size_t index;
        std::array<std::int32_t, 3> values;
    };
    std::array<Escape, max_triples> escapes;
    std::size_t escape_count = 0;
};

HWY_INLINE std::size_t size_of(std::int32_t triple_shape) {
    return (static_cast<std::uint32_t>(triple_shape) >> shape::size_at) & 63;
}

// A triple whose prefixes are spelled out. It is rare, so its values are read here and then, without SIMD.
HWY_INLINE bool read_escaped(stream::BitReader& reader, std::uint32_t orders, std::size_t index, Scan& scan) {
    stream::Fields fields = reader.fields();
    const unsigned prefix_bits = 2 + fields.unary(3);
    std::uint32_t prefixes = fields.bits(3 * prefix_bits);
    Scan::Escape& escape = scan.escapes[scan.escape_count++];
    escape.index = index;
    unsigned size = 0;
    for (std::int32_t& value : escape.values) {
        const unsigned order = orders & 15;
        const unsigned width = order + (prefixes & ((1U << prefix_bits) - 1));
        if (width > stream::max_width) return false;
        value = stream::unzigzag(reader.fields().bits(width) + (1U << width) - (1U << order));
        size += width;
        orders >>= 4;
        prefixes >>= prefix_bits;
    }
    scan.shapes[index] = static_cast<std::int32_t>(std::min(size, stream::max_size) << shape::size_at);
    return true;
}

// The first pass. It skips the triples of a run, whose shapes must be zero already.
template <stream::ContextRule context_rule>
HWY_NOINLINE bool scan_list(stream::BitReader& shared_reader, std::size_t count, Scan& scan) {
    const stream::ResidualTables& tables = stream::ResidualTables::shared();
    stream::BitReader reader = shared_reader;  // A copy stays in registers.
    const stream::Profile profile{reader.fields().bits(stream::Profile::bits)};
    const auto& contexts = tables.contexts[profile.fields];

    // The loop's speed is the time from one table look-up to the next. So the codeword comes from what the previous
    // triple left of its load, and the activity is summed from its parts, the symbol's last.
    std::size_t i = 0;
    std::size_t activity = profile.initial_activity();
    for (std::uint64_t ahead = reader.peek();;) {
        const std::uint32_t symbol = contexts.codes[activity][ahead % (1U << stream::max_code_length)];
        const std::uint32_t expected = contexts.shapes[activity];
        std::size_t size = 0;
        if (HWY_LIKELY(symbol < shape::is_run)) {
            const std::uint64_t bits = reader.peek();
            // A mask, because a compiler would turn a choice into a branch.
            const std::uint32_t has_values = 0 - std::uint32_t{symbol < shape::is_zero};
            const std::uint32_t sum = symbol + (expected & has_values);
            size = ((symbol >> shape::size_at) + size_of(static_cast<std::int32_t>(expected))) & has_values;
            reader.skip(sum & 63);
            ahead = bits >> (sum & 63);
            scan.shapes[i] = static_cast<std::int32_t>(sum & has_values);
            scan.heads[i] = static_cast<std::int32_t>(bits);
            scan.tails[i++] = static_cast<std::int32_t>(bits << ((0 - sum) & 63) >> 32);
        } else {
            reader.skip(symbol & 63);
            if (symbol >= shape::is_escape) {
                if (!read_escaped(reader, expected >> shape::orders_at, i, scan)) return false;
                size = size_of(scan.shapes[i++]);
            } else {
                i += stream::shortest_run + reader.number(stream::run_order);
            }
            ahead = reader.peek();
        }
        if (i >= count) break;
        if (HWY_LIKELY(i >= 2)) activity = size + size_of(scan.shapes[stream::relative_of(i, context_rule)]);
    }
    shared_reader.skip(static_cast<unsigned>(reader.position() - shared_reader.position()));
    return i == count;
}

// Not every instruction set can shift each lane by its own amount, so a float's exponent does it. Widths and orders
// are kept where the exponent lies.
constexpr int exponent_at = 23;

template <int at, int bits>
HWY_INLINE Ints exponent_field(Ints shapes) {
    const Ints mask = Set(ints, ((1 << bits) - 1) << exponent_at);
    if constexpr (at < exponent_at) {
        return And(hn::ShiftLeft<exponent_at - at>(shapes), mask);
    } else {
        return And(hn::ShiftRight<at - exponent_at>(shapes), mask);
    }
}

HWY_INLINE Floats two_to(Ints exponent) {
    return BitCast(floats, Add(exponent, Set(ints, 127 << exponent_at)));
}

// The plain bits are the top of `mantissa`. With them the float is 2^width plus their value, plus a fraction.
HWY_INLINE Ints signed_value(Ints mantissa, Ints width, Ints order) {
    const Floats shifted = Or(two_to(width), BitCast(floats, And(mantissa, Set(ints, (1 << exponent_at) - 1))));
    const Ints value = ConvertTo(ints, Sub(shifted, two_to(order)));
    return Xor(hn::ShiftRight<1>(value), Neg(And(value, Set(ints, 1))));
}

// The second pass. A multiplication by a power of two stands in for each shift by a lane's own amount.
HWY_INLINE void extract_values(const Scan& scan, std::size_t count, int scale_bits, stream::Residuals& residuals) {
    for (std::size_t i = 0; i < count; i += Lanes(ints)) {
        const Ints shapes = Load(ints, &scan.shapes[i]);
        const Ints a_order = exponent_field<shape::orders_at, 4>(shapes);
        const Ints b_order = exponent_field<shape::orders_at + 4, 4>(shapes);
        const Ints c_order = exponent_field<shape::orders_at + 8, 4>(shapes);
        const Ints a_width = Add(a_order, exponent_field<shape::prefixes_at, 2>(shapes));
        const Ints b_width = Add(b_order, exponent_field<shape::prefixes_at + 2, 2>(shapes));
        const Ints c_width = Add(c_order, exponent_field<shape::prefixes_at + 4, 2>(shapes));

        // The first value ends at most 24 bits into the head.
        const Ints a_end = Sub(exponent_field<shape::length_at, 6>(shapes), Add(b_width, c_width));
        const Ints a_shift = ConvertTo(ints, two_to(Sub(Set(ints, 24 << exponent_at), a_end)));
        const Ints tail = Load(ints, &scan.tails[i]);
        const Ints a = hn::ShiftRight<24 - exponent_at>(Mul(Load(ints, &scan.heads[i]), a_shift));
        const Ints b = hn::ShiftRight<32 - exponent_at>(Mul(tail, ConvertTo(ints, two_to(c_width))));
        const Ints c = hn::ShiftRight<32 - exponent_at>(tail);
        StoreInterleaved4(ShiftLeftSame(signed_value(a, a_width, a_order), scale_bits),
                          ShiftLeftSame(signed_value(b, b_width, b_order), scale_bits),
                          ShiftLeftSame(signed_value(c, c_width, c_order), scale_bits), Zero(ints), ints,
                          residuals[i].data());
    }
    for (const auto& [index, values] : std::span(scan.escapes).first(scan.escape_count)) {
        for (std::size_t axis = 0; axis < 3; ++axis) residuals[index][axis] = values[axis] * (1 << scale_bits);
    }
}

}  // namespace

bool residuals_kernel(stream::BitReader& reader, stream::ContextRule context_rule, std::size_t count, int scale_bits,
                      stream::Residuals& residuals) {
    using enum stream::ContextRule;
    Scan scan;
    for (std::size_t i = 0; i < count; i += Lanes(ints)) {
        Store(Zero(ints), ints, &scan.shapes[i]);
    }
    const bool sound =
        context_rule == parent ? scan_list<parent>(reader, count, scan) : scan_list<neighbour>(reader, count, scan);
    if (!sound) {
        return false;
    }
    extract_values(scan, count, scale_bits, residuals);
    return true;
}

}  // namespace cubewarp::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace cubewarp {

HWY_EXPORT(residuals_kernel);

bool stream::read_residuals(BitReader& reader, ContextRule context_rule, std::size_t count, int scale_bits,
                            Residuals& residuals) {
    assert(count >= 1 && count <= max_triples);
    assert(scale_bits >= 0 && scale_bits <= 4);
    return HWY_DYNAMIC_DISPATCH(residuals_kernel)(reader, context_rule, count, scale_bits, residuals);
}

}  // namespace cubewarp
#endif
