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

using runtime::Chunk;
using runtime::KeyKind;

template <KeyKind kind>
struct CubeKeys {
    static constexpr std::size_t size = runtime::key_size(kind);
    static constexpr bool unit = false;

    static HWY_INLINE Quats load(const Chunk& chunk, KeyRow row, std::size_t lane) {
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
            return Mul(
                n, MulAdd(Mul(n, n), Load(floats, &chunk.cubic_terms[lane]), Load(floats, &chunk.linear_terms[lane])));
        };
        const Quats point{warped(0), warped(1), warped(2), Set(floats, 1)};
        if constexpr (kind != KeyKind::charted) return point;
        const Ints chart = PromoteTo(ints, row.load<std::uint8_t>(6, lane));
        const Floats sign = BitCast(floats, hn::ShiftLeft<31>(hn::ShiftRight<2>(chart)));
        const Quats q = swap_face(point, And(chart, Set(ints, 3)));
        return {Xor(q.x, sign), Xor(q.y, sign), Xor(q.z, sign), Xor(q.w, sign)};
    }

    static HWY_INLINE Floats cubic_scale(const Quats& q) { return inverse_root(fused_dot(q, q)); }

    // Multiplying by the reference commutes with interpolation.
    static HWY_INLINE Quats finish(const Chunk& chunk, std::size_t lane, const Quats& p) {
        const auto part = [&](std::size_t k) HWY_ATTR { return Load(floats, &chunk.reference[k][lane]); };
        const Quats r{part(0), part(1), part(2), part(3)};
        return {MulAdd(r.w, p.x, MulAdd(r.x, p.w, MulSub(r.y, p.z, Mul(r.z, p.y)))),
                MulAdd(r.w, p.y, MulAdd(r.y, p.w, MulSub(r.z, p.x, Mul(r.x, p.z)))),
                MulAdd(r.w, p.z, MulAdd(r.z, p.w, MulSub(r.x, p.y, Mul(r.y, p.x)))),
                MulSub(r.w, p.w, MulAdd(r.x, p.x, MulAdd(r.y, p.y, Mul(r.z, p.z))))};
    }
};

struct FloatKeys {
    static constexpr std::size_t size = runtime::key_size(KeyKind::floats);
    static constexpr bool unit = false;  // In real files they are only near it.

    static HWY_INLINE Quats load(const Chunk& /*chunk*/, KeyRow row, std::size_t lane) {
        return row.load_quats(0, lane);
    }
    static HWY_INLINE Floats cubic_scale(const Quats& /*q*/) { return Set(floats, 1); }
    static HWY_INLINE Quats finish(const Chunk& /*chunk*/, std::size_t /*lane*/, const Quats& q) { return q; }
};

}  // namespace

HWY_FLATTEN void sample_kernel(const runtime::PackedClip& clip, double seconds, runtime::Moment* moments, float* pose) {
    sample_tracks(clip, seconds, moments, pose, [&](const Chunk& chunk) HWY_ATTR {
        switch (chunk.kind) {
            case KeyKind::narrow: return sample_chunk<CubeKeys<KeyKind::narrow>>(clip, chunk, moments, pose);
            case KeyKind::wide: return sample_chunk<CubeKeys<KeyKind::wide>>(clip, chunk, moments, pose);
            case KeyKind::charted: return sample_chunk<CubeKeys<KeyKind::charted>>(clip, chunk, moments, pose);
            case KeyKind::floats: return sample_chunk<FloatKeys>(clip, chunk, moments, pose);
        }
    });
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
