// Cuts codes of under 32 bits out of their bytes, a vector at a time. The loops here are short, and so are not
// unrolled.
#if defined(CUBEWARP_SIMPLE_CODES_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef CUBEWARP_SIMPLE_CODES_INL
#undef CUBEWARP_SIMPLE_CODES_INL
#else
#define CUBEWARP_SIMPLE_CODES_INL
#endif

#include <array>
#include <cassert>
#include <cstdint>

#include "decoder/codec/divisor-inl.hpp"
#include "decoder/codec/simple/headers-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace cubewarp::HWY_NAMESPACE::simple {

constexpr std::size_t vector_size = lanes * sizeof(float);

// The key that each lane holds. Any order is as cheap to cut, and from this one turn_blocks() gives keys in theirs.
constexpr auto key_of_lane = [] {
    std::array<std::uint32_t, lanes> keys{};
    for (std::uint32_t lane = 0; lane < lanes; ++lane) keys[lane] = lane % 4 * (lanes / 4) + lane / 4;
    return keys;
}();

// Cuts a vector of codes out of a vector of bytes. Each lane joins the words that its code starts and ends in.
class CodeCutter {
  public:
    HWY_INLINE CodeCutter(unsigned bits, unsigned first_bit) {
        assert(bits >= 1 && first_bit + lanes * bits <= 8 * vector_size);
        const Words start = Add(Mul(LoadU(words, key_of_lane.data()), Set(words, bits)), Set(words, first_bit));
        first_word_ = IndicesFromVec(words, hn::ShiftRight<5>(start));
        last_word_ = IndicesFromVec(words, hn::ShiftRight<5>(Add(start, Set(words, bits - 1))));
        down_ = And(start, Set(words, 31));
        up_ = And(Sub(Zero(words), start), Set(words, 31));
        mask_ = Set(words, (1U << bits) - 1);
    }

    HWY_INLINE Ints cut(const std::uint8_t* bytes) const {
        const Words text = load_bytes(words, bytes);
        const Words low = Shr(TableLookupLanes(text, first_word_), down_);
        const Words high = Shl(TableLookupLanes(text, last_word_), up_);
        return BitCast(ints, And(Or(low, high), mask_));
    }

  private:
    decltype(IndicesFromVec(words, Words())) first_word_, last_word_;
    Words down_, up_, mask_;
};

// Calls `use(i, codes)` for each vector of codes, from key i on. Its loads may overrun the codes by vector_size.
template <class Use>
HWY_INLINE void for_each_vector(const std::uint8_t* bytes, unsigned bits, std::size_t count, Use use) {
    const CodeCutter cutter(bits, 0);
    if constexpr (lanes % 8 == 0) {
        HWY_UNROLL(1)
        for (std::size_t i = 0; i < count; i += lanes, bytes += lanes / 8 * bits) use(i, cutter.cut(bytes));
    } else {
        // Four codes may end in the middle of a byte.
        const CodeCutter second_cutter(bits, 4 * bits % 8);
        HWY_UNROLL(1)
        for (std::size_t i = 0; i < count; i += 8, bytes += bits) {
            use(i, cutter.cut(bytes));
            if (i + 4 < count) use(i + 4, second_cutter.cut(bytes + bits / 2));
        }
    }
}

}  // namespace cubewarp::HWY_NAMESPACE::simple
HWY_AFTER_NAMESPACE();

#endif
