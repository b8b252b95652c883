// Reads lists of residuals in two passes. Highway includes this once for each instruction set.
//
// Only finding where each triple ends has to be serial. So a Scanner does just that, one triple at a call, which lets a
// caller run several side by side. extract() then takes the values out of the plain bits in SIMD.
#if defined(CUBEWARP_SCAN_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef CUBEWARP_SCAN_INL
#undef CUBEWARP_SCAN_INL
#else
#define CUBEWARP_SCAN_INL
#endif

#include <algorithm>
#include <array>

#include "decoder/codec/simd-inl.hpp"
#include "decoder/codec/stream/bit_reader.hpp"
#include "decoder/codec/stream/residual_tables.hpp"

HWY_BEFORE_NAMESPACE();
namespace cubewarp::HWY_NAMESPACE {

namespace shape = stream::shape;

// One load holds a triple and the next codeword.
static_assert(2 * stream::max_code_length + stream::max_size <= stream::BitReader::peek_bits);
static_assert(3 * (stream::max_order + stream::max_joined_prefix) <= stream::max_size);

// What the first pass finds, for some lists: triple i of list l is at i * lists + l. The shapes must start as zeros.
// That of a run's triple stays so, and having no widths it yields zeros whatever its head and tail hold.
template <std::size_t lists>
struct alignas(64) Scan {
    using Column = std::array<std::int32_t, stream::max_triples * lists>;

    Column shapes;
    Column heads;   // The 32 bits from a triple's start, which hold its first value.
    Column tails;   // The 32 bits before its end, which hold the other two.
    Column thirds;  // An escaped triple's values are its head, its tail and this.
};

HWY_INLINE std::size_t size_of(std::int32_t triple_shape) {
    return (static_cast<std::uint32_t>(triple_shape) >> shape::size_at) & 63;
}

// A triple whose prefixes are spelled out. It is rare, so its values are read here and then, without SIMD.
template <std::size_t lists>
HWY_INLINE bool read_escaped(stream::BitReader& reader, std::uint32_t orders, std::size_t place, Scan<lists>& scan) {
    stream::Fields fields = reader.fields();
    const unsigned prefix_bits = 2 + fields.unary(3);
    std::uint32_t prefixes = fields.bits(3 * prefix_bits);
    unsigned size = 0;
    for (std::int32_t* value : {&scan.heads[place], &scan.tails[place], &scan.thirds[place]}) {
        const unsigned order = orders & 15;
        const unsigned width = order + (prefixes & ((1U << prefix_bits) - 1));
        if (width > stream::max_width) return false;
        *value = stream::unzigzag(reader.fields().bits(width) + (1U << width) - (1U << order));
        size += width;
        orders >>= 4;
        prefixes >>= prefix_bits;
    }
    scan.shapes[place] =
        static_cast<std::int32_t>(std::min(size, stream::max_size) << shape::size_at | shape::was_escaped);
    return true;
}

// The first pass over one list of `count` triples, which is at least one.
template <stream::ContextRule context_rule, std::size_t lists>
class Scanner {
  public:
    HWY_INLINE Scanner(const stream::BitReader& reader, std::size_t count, std::size_t list)
        : reader_(reader), count_(count), list_(list) {
        const stream::Profile profile{reader_.fields().bits(stream::Profile::bits)};
        contexts_ = &stream::ResidualTables::shared().contexts[profile.fields];
        activity_ = profile.initial_activity();
        ahead_ = reader_.peek();
    }

    // Takes one symbol, and returns whether there are more.
    //
    // Its speed is the time from one table look-up to the next. So the codeword comes from what the previous triple
    // left of its load, and the activity is summed from its parts, the symbol's last.
    HWY_INLINE bool step(Scan<lists>& scan) {
        const std::uint32_t symbol = contexts_->codes[activity_][ahead_ % (1U << stream::max_code_length)];
        const std::uint32_t expected = contexts_->shapes[activity_];
        const std::size_t place = next_ * lists + list_;
        std::size_t size = 0;
        if (HWY_LIKELY(symbol < shape::is_run)) {
            const std::uint64_t bits = reader_.peek();
            // A mask, because a compiler would turn a choice into a branch.
            const std::uint32_t has_values = 0 - static_cast<std::uint32_t>(symbol < shape::is_zero);
            const std::uint32_t sum = symbol + (expected & has_values);
            size = ((symbol >> shape::size_at) + size_of(static_cast<std::int32_t>(expected))) & has_values;
            const int length = sum & 63;
            reader_.skip(length);
            ahead_ = bits >> length;
            scan.shapes[place] = static_cast<std::int32_t>(sum & has_values);
            scan.heads[place] = static_cast<std::int32_t>(bits);
            scan.tails[place] = static_cast<std::int32_t>(std::rotr(bits, length) >> 32);
            ++next_;
        } else {
            reader_.skip(symbol & 63);
            if (symbol < shape::is_escape) {
                next_ += stream::shortest_run + reader_.number(stream::run_order);
            } else if (read_escaped(reader_, expected >> shape::orders_at, place, scan)) {
                size = size_of(scan.shapes[place]);
                ++next_;
            } else {
                return false;
            }
            ahead_ = reader_.peek();
        }
        if (next_ >= count_) return false;
        if (HWY_LIKELY(next_ >= 2))
            activity_ = size + size_of(scan.shapes[stream::relative_of(next_, context_rule) * lists + list_]);
        return true;
    }

    // After the last step: whether no run or width was out of range, and where the list ended.
    bool is_sound() const { return next_ == count_; }
    std::size_t position() const { return reader_.position(); }

  private:
    stream::BitReader reader_;  // A copy stays in registers.
    const stream::ResidualTables::Contexts* contexts_;
    std::size_t count_, list_;
    std::size_t next_ = 0, activity_;
    std::uint64_t ahead_;
};

// Not every instruction set can shift each lane by its own amount, so a float's exponent does it. Widths and orders
// are kept where the exponent lies.
constexpr int exponent_at = 23;

template <int at, int bits, class Tag>
HWY_INLINE hn::Vec<Tag> exponent_field(Tag tag, hn::Vec<Tag> shapes) {
    const auto mask = Set(tag, ((1 << bits) - 1) << exponent_at);
    if constexpr (at < exponent_at) {
        return And(hn::ShiftLeft<exponent_at - at>(shapes), mask);
    } else {
        return And(hn::ShiftRight<at - exponent_at>(shapes), mask);
    }
}

template <class Tag>
HWY_INLINE auto two_to(Tag tag, hn::Vec<Tag> exponent) {
    return BitCast(hn::Rebind<float, Tag>(), Add(exponent, Set(tag, 127 << exponent_at)));
}

// The plain bits are the top of `mantissa`. With them the float is 2^width plus their value, plus a fraction.
template <class Tag>
HWY_INLINE hn::Vec<Tag> signed_value(Tag tag, hn::Vec<Tag> mantissa, hn::Vec<Tag> width, hn::Vec<Tag> order) {
    const auto fraction = BitCast(hn::Rebind<float, Tag>(), And(mantissa, Set(tag, (1 << exponent_at) - 1)));
    const auto value = ConvertTo(tag, Sub(Or(two_to(tag, width), fraction), two_to(tag, order)));
    return Xor(hn::ShiftRight<1>(value), Neg(And(value, Set(tag, 1))));
}

template <class Tag>
struct Triples {
    hn::Vec<Tag> a, b, c;
};

// The second pass, for a vector's worth of triples from `place` on. A multiplication by a power of two stands in for
// each shift by a lane's own amount.
template <class Tag, std::size_t lists>
HWY_INLINE Triples<Tag> extract(Tag tag, const Scan<lists>& scan, std::size_t place) {
    const auto shapes = Load(tag, &scan.shapes[place]);
    const auto a_order = exponent_field<shape::orders_at, 4>(tag, shapes);
    const auto b_order = exponent_field<shape::orders_at + 4, 4>(tag, shapes);
    const auto c_order = exponent_field<shape::orders_at + 8, 4>(tag, shapes);
    const auto a_width = Add(a_order, exponent_field<shape::prefixes_at, 2>(tag, shapes));
    const auto b_width = Add(b_order, exponent_field<shape::prefixes_at + 2, 2>(tag, shapes));
    const auto c_width = Add(c_order, exponent_field<shape::prefixes_at + 4, 2>(tag, shapes));

    // The first value ends at most 24 bits into the head.
    const auto a_end = Sub(exponent_field<shape::length_at, 6>(tag, shapes), Add(b_width, c_width));
    const auto a_shift = ConvertTo(tag, two_to(tag, Sub(Set(tag, 24 << exponent_at), a_end)));
    const auto head = Load(tag, &scan.heads[place]);
    const auto tail = Load(tag, &scan.tails[place]);
    const auto a = hn::ShiftRight<24 - exponent_at>(Mul(head, a_shift));
    const auto b = hn::ShiftRight<32 - exponent_at>(Mul(tail, ConvertTo(tag, two_to(tag, c_width))));
    const auto c = hn::ShiftRight<32 - exponent_at>(tail);

    const auto escaped = TestBit(shapes, Set(tag, shape::was_escaped));
    return {IfThenElse(escaped, head, signed_value(tag, a, a_width, a_order)),
            IfThenElse(escaped, tail, signed_value(tag, b, b_width, b_order)),
            IfThenElse(escaped, Load(tag, &scan.thirds[place]), signed_value(tag, c, c_width, c_order))};
}

}  // namespace cubewarp::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
