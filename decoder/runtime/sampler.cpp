// Interpolates keys as points of the cube, straight from their digits. Neither key is ever made into a unit quaternion:
// only the result is.
#include "decoder/runtime/sampler.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "decoder/runtime/sampler.cpp"
#include <hwy/foreach_target.h>
// This must follow foreach_target.h.
#include <hwy/highway.h>

#include "decoder/runtime/sampler-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace cubewarp::HWY_NAMESPACE {
namespace {

using runtime::KeyKind;
using runtime::RotationChunk;

// A point of the cube: not of unit length, and relative to its track's reference.
template <KeyKind kind>
HWY_INLINE Quats load_key(const RotationChunk& chunk, KeyRow row, std::size_t lane) {
    if constexpr (kind == KeyKind::floats) return row.load_quats(0, lane);
    const Ints word = row.load<std::int32_t>(0, lane);
    std::array<Ints, 3> digits;
    if constexpr (kind == KeyKind::narrow) {
        digits = {hn::ShiftRight<21>(hn::ShiftLeft<21>(word)), hn::ShiftRight<21>(hn::ShiftLeft<10>(word)),
                  hn::ShiftRight<22>(word)};
    } else if constexpr (kind == KeyKind::wide) {
        digits = {hn::ShiftRight<16>(hn::ShiftLeft<16>(word)), hn::ShiftRight<16>(word),
                  PromoteTo(ints, row.load<std::int16_t>(4, lane))};
    } else {
        digits = {And(word, Set(ints, 0xFFFF)), And(hn::ShiftRight<16>(word), Set(ints, 0xFFFF)),
                  PromoteTo(ints, row.load<std::uint16_t>(4, lane))};
    }
    const auto warped = [&](std::size_t axis) HWY_ATTR {
        Floats n = ConvertTo(floats, digits[axis]);
        if (kind == KeyKind::charted) n = Add(n, LoadU(floats, &chunk.offsets[axis][lane]));
        return Mul(n,
                   MulAdd(Mul(n, n), Load(floats, &chunk.cubic_terms[lane]), Load(floats, &chunk.linear_terms[lane])));
    };
    const Quats point{warped(0), warped(1), warped(2), Set(floats, 1)};
    if constexpr (kind != KeyKind::charted) return point;
    const Ints chart = PromoteTo(ints, row.load<std::uint8_t>(6, lane));
    const Floats sign = BitCast(floats, hn::ShiftLeft<31>(hn::ShiftRight<2>(chart)));
    const Quats q = swap_face(point, And(chart, Set(ints, 3)));
    return {Xor(q.x, sign), Xor(q.y, sign), Xor(q.z, sign), Xor(q.w, sign)};
}

// Normalising and multiplying by the reference both wait until after interpolation, and so are done once for two keys.
struct CubeMethod {
    // A slerp lies along a + ratio * b, for keys of one length. On a short arc the ratio is linear in its cosine.
    struct Timing {
        Floats t, duration, ratio_base, ratio_slope;

        HWY_INLINE Timing(Floats fraction, Floats seconds) : t(fraction), duration(seconds) {
            // The floor keeps the ratio finite at the very end of a segment. It is about a float's spacing there.
            constexpr float least_remainder = 1e-7F;
            const Floats odds = Div(t, Max(Sub(Set(floats, 1), t), Set(floats, least_remainder)));
            ratio_slope = Mul(odds, MulSub(t, Set(floats, 2.0F / 3), Set(floats, 1.0F / 3)));
            ratio_base = Sub(odds, ratio_slope);
        }
    };

    static HWY_INLINE Quats slerp(const Quats& a, const Quats& b, const Timing& timing, hn::Mask<FloatTag> used) {
        const Floats a_squared = fused_dot(a, a);
        // An error here only slides the result along the arc, so a rough root will do.
        const Floats scale = inverse_root<14>(Mul(a_squared, fused_dot(b, b)));
        const Floats cosine = Mul(fused_dot(a, b), scale);
        if (HWY_UNLIKELY(!AllFalse(floats, And(used, Lt(cosine, Set(floats, short_arc_cosine))))))
            return long_slerp(a, b, timing.t);
        const Floats of_b = Mul(Mul(a_squared, scale), MulAdd(cosine, timing.ratio_slope, timing.ratio_base));
        return {MulAdd(b.x, of_b, a.x), MulAdd(b.y, of_b, a.y), MulAdd(b.z, of_b, a.z), MulAdd(b.w, of_b, a.w)};
    }

    template <KeyKind kind>
    static HWY_INLINE Quats blend_keys(const Segments& at, const Timing& timing) {
        const Quats a = load_key<kind>(at.chunk, at.from, at.lane);
        const Quats b = load_key<kind>(at.chunk, at.to, at.lane);
        if (HWY_LIKELY(!at.chunk.cubic)) return slerp(a, b, timing, at.used());

        auto [of_a, of_out, of_in, of_b] = hermite_weights(timing.t, timing.duration);
        // The tangents of coded keys go with values of unit length.
        if constexpr (kind != KeyKind::floats) {
            of_a = Mul(of_a, inverse_root(fused_dot(a, a)));
            of_b = Mul(of_b, inverse_root(fused_dot(b, b)));
        }
        const Quats out = at.from.load_quats(runtime::key_size(kind) + sizeof(Quat), at.lane);
        const Quats in = at.to.load_quats(runtime::key_size(kind), at.lane);
        const Floats one = Set(floats, 1);
        return weighted_sum(weighted_sum(a, of_a, b, of_b), one, weighted_sum(out, of_out, in, of_in), one);
    }

    static HWY_INLINE Quats blend(const Segments& at, const Timing& timing) {
        if (at.chunk.kind == KeyKind::narrow) return blend_keys<KeyKind::narrow>(at, timing);
        if (at.chunk.kind == KeyKind::wide) return blend_keys<KeyKind::wide>(at, timing);
        if (at.chunk.kind == KeyKind::charted) return blend_keys<KeyKind::charted>(at, timing);
        return blend_keys<KeyKind::floats>(at, timing);
    }

    static HWY_INLINE Quats finish(const RotationChunk& chunk, std::size_t lane, const Quats& p) {
        const Quats r = load_planes(chunk.reference, lane);
        const Floats scale = inverse_root(fused_dot(p, p));
        return {Mul(scale, MulAdd(r.w, p.x, MulAdd(r.x, p.w, MulSub(r.y, p.z, Mul(r.z, p.y))))),
                Mul(scale, MulAdd(r.w, p.y, MulAdd(r.y, p.w, MulSub(r.z, p.x, Mul(r.x, p.z))))),
                Mul(scale, MulAdd(r.w, p.z, MulAdd(r.z, p.w, MulSub(r.x, p.y, Mul(r.y, p.x))))),
                Mul(scale, MulSub(r.w, p.w, MulAdd(r.x, p.x, MulAdd(r.y, p.y, Mul(r.z, p.z)))))};
    }
};

}  // namespace

HWY_FLATTEN void sample_kernel(const runtime::PackedClip& clip, double seconds, runtime::Moment* moments, float* pose) {
    sample_tracks<CubeMethod>(clip, seconds, moments, pose);
}

}  // namespace cubewarp::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace cubewarp {

HWY_EXPORT(sample_kernel);

void runtime::sample_clip(const PackedClip& clip, double seconds, Moment* moments, float* pose) {
    HWY_DYNAMIC_DISPATCH(sample_kernel)(clip, seconds, moments, pose);
}

}  // namespace cubewarp
#endif
