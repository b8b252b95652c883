// Exact division of whole numbers by a track's levels. SIMD has no integer division, so it multiplies by a float.
#if defined(CUBEWARP_DIVISOR_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef CUBEWARP_DIVISOR_INL
#undef CUBEWARP_DIVISOR_INL
#else
#define CUBEWARP_DIVISOR_INL
#endif

#include <cstdint>

#include "decoder/codec/simd-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace cubewarp::HWY_NAMESPACE {

using Words = hn::Vec<hn::RebindToUnsigned<IntTag>>;
constexpr hn::RebindToUnsigned<IntTag> words;

// Every quotient here is below 2^20, so a rounded float product finds it or the
// integer after it, and the remainder's sign tells which.
class Divisor {
  public:
    // Estimates of the dividend will come in units of `scale`.
    HWY_INLINE explicit Divisor(std::uint32_t value, float scale = 1)
        : value_(static_cast<std::int32_t>(value)), inverse_(scale / static_cast<float>(value)) {}

    // Returns the quotient of a number whose low 32 bits are `low`, and leaves the remainder there.
    HWY_INLINE Ints divide(Ints estimate, Ints& low) const {
        // Adding 2^23 rounds a float to an integer in its own low bits. Fused or not, the digits are the same.
        const Floats rounder = Set(floats, 0x1p23F);
        const Floats rounded = MulAdd(ConvertTo(floats, estimate), Set(floats, inverse_), rounder);
        const Ints quotient = Xor(BitCast(ints, rounded), BitCast(ints, rounder));
        const Ints remainder = Sub(low, Mul(quotient, Set(ints, value_)));
        const Ints overshot = BroadcastSignBit(remainder);
        low = Add(remainder, And(overshot, Set(ints, value_)));
        return Add(quotient, overshot);
    }

  private:
    std::int32_t value_;
    float inverse_;
};

// Small numbers need no correction. (n + 1/2) / d is at least 1 / 2d from an integer, and each rounding moves it by
// under n / (2^24 d). There are two roundings with a fused multiply-add, and three without.
class FloatDivisor {
  public:
    static constexpr unsigned dividend_bits = HWY_NATIVE_FMA ? 22 : 21;

    HWY_INLINE explicit FloatDivisor(std::uint32_t value) : value_(static_cast<float>(value)), inverse_(1 / value_) {}

    // Returns the quotient, and leaves the remainder in `number`.
    HWY_INLINE Floats divide(Floats& number) const {
        const Floats quotient = Floor(MulAdd(number, Set(floats, inverse_), Set(floats, inverse_ / 2)));
        number = NegMulAdd(quotient, Set(floats, value_), number);
        return quotient;
    }

  private:
    float value_, inverse_;
};

}  // namespace cubewarp::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
