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
static_assert(shape::is_unusual + stream::max_code_length <= stream::BitReader::peek_bits);

// The length of an array of `bytes`-sized items that has room for `count`. Three such arrays in a row are walked side
// by side, and would compete for the same few lines of the cache if they lay a multiple of 4 KB apart.
constexpr std::size_t staggered(std::size_t count, std::size_t bytes) {
    return count + 21 * 64 / bytes;
}

// Some lists on their way through both passes. Triple i of list l is at i * lists + l.
template <std::size_t lists>
struct alignas(64) Scan {
    static constexpr std::size_t places = stream::max_triples * lists;

    // Each triple's shape and the 32 bits from its start, until extract() turns all three columns into its values.
    std::array<std::array<std::int32_t, staggered(places, sizeof(std::int32_t))>, 3> columns;

    // The triples that the first pass had to read whole.
    struct WholeTriple {
        std::uint32_t place;
        std::array<std::int32_t, 3> values;
    };
    std::array<WholeTriple, places> whole_triples;
    std::size_t whole_count;

    std::int32_t& shape_at(std::size_t place) { return columns[0][place]; }
    std::int32_t& bits_at(std::size_t place) { return columns[1][place]; }

    // The first pass skips runs of zeros. A shape without widths yields zeros, whatever its bits.
    HWY_INLINE void start(std::size_t count) {
        std::fill_n(columns[0].begin(), hwy::RoundUpTo(count * lists, max_lanes), 0);
        whole_count = 0;
    }
};

struct UnusualSymbol {
    std::size_t end;      // In bits.
    std::uint32_t count;  // Of its triples. It is too many for any list if a width was out of range.
    std::uint32_t size;   // Of the last of them.
};

// Reads a run, an escape, or a triple that is too long for the second pass. `expected` and `symbol` are the two parts
// of its shape. It is out of line, to leave the scan its registers.
template <std::size_t lists>
HWY_NOINLINE UnusualSymbol read_unusual(const stream::BitReader& bytes, std::size_t position, std::uint32_t expected,
                                        std::uint32_t symbol, std::size_t place, Scan<lists>& scan) {
    constexpr std::uint32_t too_many = stream::max_triples + 1;
    const bool has_prefixes = symbol < shape::is_zero;
    stream::BitReader reader = bytes;
    reader.seek(position + symbol % shape::is_unusual - (has_prefixes ? shape::size_of(symbol) : 0));
    if (symbol >= shape::is_run) {
        const std::uint32_t count = stream::shortest_run + reader.number(stream::run_order);
        return {reader.position(), std::min(count, too_many), 0};
    }

    unsigned prefix_bits = 2;
    std::uint32_t prefixes = symbol >> shape::prefixes_at;
    if (!has_prefixes) {
        stream::Fields fields = reader.fields();
        prefix_bits += fields.unary(3);
        prefixes = fields.bits(3 * prefix_bits);
    }
    auto& triple = scan.whole_triples[scan.whole_count++];
    triple.place = static_cast<std::uint32_t>(place);
    std::uint32_t orders = expected >> shape::orders_at;
    unsigned size = 0;
    for (std::int32_t& value : triple.values) {
        const unsigned order = orders & 15;
        const unsigned width = order + (prefixes & ((1U << prefix_bits) - 1));
        if (width > stream::max_width) return {position, too_many, 0};
        value = stream::unzigzag(reader.fields().bits(width) + (1U << width) - (1U << order));
        size += width;
        orders >>= 4;
        prefixes >>= prefix_bits;
    }
    return {reader.position(), 1, std::min(size, stream::max_size)};
}

// The first pass over one list, which has at least one triple.
template <stream::ContextRule context_rule, std::size_t lists>
class Scanner {
  public:
    HWY_INLINE Scanner(const stream::ResidualTables& tables, const stream::BitReader& bytes, std::size_t position)
        : contexts_(&tables.contexts[bytes.peek_at(position) % stream::Profile::count]),
          position_(position + stream::Profile::bits),
          activity_(contexts_->initial_activity),
          ahead_(bytes.peek_at(position_)) {}

    // Takes one symbol of list number `list`, and returns whether there are more. The arguments never change, and are
    // not members so that scanners which run side by side share their registers.
    //
    // Its speed is the time from one table look-up to the next. So the codeword comes from what the previous triple
    // left of its load, and the activity is summed from its parts, the symbol's last.
    HWY_INLINE bool step(const stream::BitReader& bytes, std::size_t count, Scan<lists>& scan, std::size_t list) {
        const std::uint32_t symbol = contexts_->codes[activity_][ahead_ % (1U << stream::max_code_length)];
        const std::uint32_t expected = contexts_->shapes[activity_];
        // A mask, because a compiler would turn a choice into a branch.
        const std::uint32_t has_values = 0 - static_cast<std::uint32_t>(symbol < shape::is_zero);
        const std::uint32_t sum = symbol + (expected & has_values);
        const std::size_t place = next_ * lists + list;
        std::size_t size = 0;
        if (HWY_LIKELY((sum & shape::is_unusual) == 0)) {
            const std::uint64_t bits = bytes.peek_at(position_);
            position_ += sum % 64;
            ahead_ = bits >> (sum % 64);
            size = ((symbol >> shape::size_at) + shape::size_of(expected)) & has_values;
            scan.shape_at(place) = static_cast<std::int32_t>(sum & has_values);
            scan.bits_at(place) = static_cast<std::int32_t>(bits);
            ++next_;
        } else {
            const UnusualSymbol unusual = read_unusual(bytes, position_, expected, symbol, place, scan);
            position_ = unusual.end;
            ahead_ = bytes.peek_at(position_);
            size = unusual.size;
            scan.shape_at(place) = static_cast<std::int32_t>(size << shape::size_at);
            next_ += unusual.count;
        }
        if (next_ >= count) return false;
        if (HWY_LIKELY(next_ >= 2)) {
            const std::int32_t relative = scan.shape_at(stream::relative_of(next_, context_rule) * lists + list);
            activity_ = size + shape::size_of(static_cast<std::uint32_t>(relative));
        }
        return true;
    }

    // After the last step: whether no run or width was out of range, and where the list ended.
    bool is_sound(std::size_t count) const { return next_ == count; }
    std::size_t position() const { return position_; }

  private:
    const stream::ResidualTables::Contexts* contexts_;
    std::size_t position_, next_ = 0, activity_;
    std::uint64_t ahead_;
};

// Each lane by its own count, which is below 32. WebAssembly has no such shift, so there a float's exponent makes the
// factor. It is negative, since only then does the largest fit.
HWY_INLINE Ints shift_left(Ints values, Ints counts) {
#if HWY_ARCH_WASM
    const Ints minus_one = BitCast(ints, Set(floats, -1));
    return Mul(Neg(values), ConvertTo(ints, BitCast(floats, Add(minus_one, hn::ShiftLeft<23>(counts)))));
#else
    return Shl(values, counts);
#endif
}

template <int count>
HWY_INLINE Ints shift_in_zeros(Ints values) {
    return BitCast(ints, hn::ShiftRight<count>(BitCast(hn::RebindToUnsigned<IntTag>(), values)));
}

// Takes the value of one axis from the top of `bits`, and shifts it out.
template <int axis>
HWY_INLINE Ints take_value(Ints shapes, Ints& bits) {
    constexpr int half = 16;
    static_assert(stream::max_order + stream::max_joined_prefix < half);
    const Ints order = And(hn::ShiftRight<shape::orders_at + 4 * axis>(shapes), Set(ints, 15));
    const Ints width = Add(order, And(hn::ShiftRight<shape::prefixes_at + 2 * axis>(shapes), Set(ints, 3)));
    // A one goes before the plain bits, and then they move up over the middle of the word.
    const Ints marked = Or(shift_in_zeros<half>(bits), Set(ints, 1 << half));
    const Ints number = Sub(hn::ShiftRight<half>(shift_left(marked, width)), shift_left(Set(ints, 1), order));
    bits = shift_left(bits, width);
    return Xor(hn::ShiftRight<1>(number), Neg(And(number, Set(ints, 1))));
}

// The second pass, over lists of `count` triples.
template <std::size_t lists>
HWY_INLINE void extract(std::size_t count, Scan<lists>& scan) {
    for (std::size_t place = 0; place < count * lists; place += Lanes(ints)) {
        const Ints shapes = Load(ints, &scan.shape_at(place));
        // The triple's end goes to the top. One without a length has no bits either.
        const Ints spare = And(Neg(shapes), Set(ints, 31));
        Ints bits = shift_left(Load(ints, &scan.bits_at(place)), spare);
        Store(take_value<2>(shapes, bits), ints, &scan.columns[2][place]);
        Store(take_value<1>(shapes, bits), ints, &scan.columns[1][place]);
        Store(take_value<0>(shapes, bits), ints, &scan.columns[0][place]);
    }
    for (const auto& triple : std::span(scan.whole_triples).first(scan.whole_count)) {
        for (std::size_t axis = 0; axis < 3; ++axis) scan.columns[axis][triple.place] = triple.values[axis];
    }
}

}  // namespace cubewarp::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
