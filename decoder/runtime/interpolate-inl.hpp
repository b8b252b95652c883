// The arithmetic of interpolation, with a track in each lane.
//
// Unlike the codec's kernels these fuse multiplies and estimate roots, so the last digits differ between processors.
#if defined(CUBEWARP_INTERPOLATE_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef CUBEWARP_INTERPOLATE_INL
#undef CUBEWARP_INTERPOLATE_INL
#else
#define CUBEWARP_INTERPOLATE_INL
#endif

#include <array>

#include "decoder/codec/simd-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace cubewarp::HWY_NAMESPACE {

// Keys that are at most 32 degrees apart need only the start of a series.
constexpr float short_arc_cosine = 0.96F;

HWY_INLINE Floats fused_dot(const Quats& a, const Quats& b) {
    return MulAdd(a.x, b.x, MulAdd(a.y, b.y, MulAdd(a.z, b.z, Mul(a.w, b.w))));
}

HWY_INLINE Quats weighted_sum(const Quats& a, Floats of_a, const Quats& b, Floats of_b) {
    return {MulAdd(a.x, of_a, Mul(b.x, of_b)), MulAdd(a.y, of_a, Mul(b.y, of_b)), MulAdd(a.z, of_a, Mul(b.z, of_b)),
            MulAdd(a.w, of_a, Mul(b.w, of_b))};
}

// The Hamilton product.
HWY_INLINE Quats lane_product(const Quats& a, const Quats& b) {
    return {MulAdd(a.w, b.x, MulAdd(a.x, b.w, MulSub(a.y, b.z, Mul(a.z, b.y)))),
            MulAdd(a.w, b.y, MulAdd(a.y, b.w, MulSub(a.z, b.x, Mul(a.x, b.z)))),
            MulAdd(a.w, b.z, MulAdd(a.z, b.w, MulSub(a.x, b.y, Mul(a.y, b.x)))),
            MulSub(a.w, b.w, MulAdd(a.x, b.x, MulAdd(a.y, b.y, Mul(a.z, b.z))))};
}

// A step of Newton's method, which doubles the bits that are right.
HWY_INLINE Floats refine_inverse_root(Floats x, Floats root) {
    return Mul(Mul(root, Set(floats, 0.5F)), NegMulAdd(Mul(x, root), root, Set(floats, 3)));
}

// The bits that are right in the processor's estimate of an inverse root.
#if HWY_ARCH_ARM
constexpr int estimated_root_bits = 8;
#else
constexpr int estimated_root_bits = HWY_TARGET <= HWY_AVX3 ? 14 : 11;
#endif

// Right to at least `bits` bits.
template <int bits = 22>
HWY_INLINE Floats inverse_root(Floats x) {
    Floats root = ApproximateReciprocalSqrt(x);
    for (int right = estimated_root_bits; right < bits; right *= 2) root = refine_inverse_root(x, root);
    return root;
}

// sin(t arc) / sin(arc), as a series in x = cos(arc) - 1.
template <int terms>
HWY_INLINE Floats arc_weight(Floats t, Floats x) {
    const Floats one = Set(floats, 1);
    Floats sum = one;
    HWY_UNROLL(20)
    for (int i = terms; i > 0; --i) {
        const float share = 1.0F / static_cast<float>(i * (2 * i + 1));
        sum = MulAdd(Mul(x, MulSub(Mul(t, t), Set(floats, share), Set(floats, static_cast<float>(i * i) * share))), sum,
                     one);
    }
    return Mul(t, sum);
}

// The longest arc has x = -1, where each term is under half the one before it.
constexpr int long_arc_terms = 17;

// For keys of any length, and any distance apart. The result is of unit length. Without `may_negate`, the keys are
// known to be on the same side of the sphere.
template <bool may_negate = true>
HWY_INLINE Quats long_slerp(const Quats& a, const Quats& b, Floats t) {
    const Floats one = Set(floats, 1);
    const Floats a_scale = inverse_root(fused_dot(a, a));
    const Floats b_scale = inverse_root(fused_dot(b, b));
    const Floats cosine = Mul(Mul(fused_dot(a, b), a_scale), b_scale);
    const Floats x = Sub(Abs(cosine), one);
    const Floats short_way = may_negate ? IfThenElse(Lt(cosine, Zero(floats)), Neg(b_scale), b_scale) : b_scale;
    return weighted_sum(a, Mul(a_scale, arc_weight<long_arc_terms>(Sub(one, t), x)), b,
                        Mul(short_way, arc_weight<long_arc_terms>(t, x)));
}

// The weights of a cubic segment's start, its out-tangent, the next in-tangent and its end.
HWY_INLINE std::array<Floats, 4> hermite_weights(Floats t, Floats duration) {
    const Floats one = Set(floats, 1);
    const Floats ease = Mul(Mul(t, t), Sub(Set(floats, 3), Add(t, t)));
    const Floats bend = Mul(Mul(duration, t), Sub(t, one));
    return {Sub(one, ease), Mul(bend, Sub(t, one)), Mul(bend, t), ease};
}

}  // namespace cubewarp::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
