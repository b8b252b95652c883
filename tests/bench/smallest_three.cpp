#include "tests/bench/smallest_three.hpp"

#include <cmath>
#include <numbers>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "tests/bench/smallest_three.cpp"
#include <hwy/foreach_target.h>
// This must follow foreach_target.h.
#include <hwy/highway.h>

#include "decoder/runtime/sampler-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace cubewarp::HWY_NAMESPACE {
namespace {

// The low 32 bits lie in one plane and the high 16 in another, as our wide keys do.
struct SmallestThreeKeys {
    static HWY_INLINE Quats load(KeyRow row, std::size_t lane) {
        const Ints low = row.load<std::int32_t>(0, lane);
        const Ints high = PromoteTo(ints, row.load<std::uint16_t>(4, lane));
        const auto component = [](Ints field, float unit_step) HWY_ATTR {
            return MulAdd(ConvertTo(floats, field), Set(floats, std::numbers::sqrt2_v<float> / 32767 / unit_step),
                          Set(floats, -std::numbers::sqrt2_v<float> / 2));
        };
        const Floats a = component(And(low, Set(ints, 0x7FFF << 3)), 8);
        const Floats b = component(
            Or(And(hn::ShiftRight<18>(low), Set(ints, 0x3FFF)), And(hn::ShiftLeft<14>(high), Set(ints, 0x4000))), 1);
        const Floats c = component(hn::ShiftRight<1>(high), 1);
        // The largest component is at least a half, so its square is safe to take an inverse root of.
        const Floats square = NegMulAdd(a, a, NegMulAdd(b, b, NegMulAdd(c, c, Set(floats, 1))));
        const Floats d =
            Xor(Mul(square, inverse_root(square)), BitCast(floats, hn::ShiftLeft<29>(And(low, Set(ints, 4)))));
        return swap_face({a, b, c, d}, And(low, Set(ints, 3)));
    }
};

struct FloatKeys {
    static HWY_INLINE Quats load(KeyRow row, std::size_t lane) { return row.load_quats(0, lane); }
};

// Keys of unit length blend to a rotation of unit length, with no root and nothing left to finish.
template <class Keys>
struct UnitMethod {
    // The first three terms of `arc_weight`, with all that depends on t alone worked out.
    struct Weight {
        Floats constant, linear, square;

        HWY_INLINE explicit Weight(Floats t)
            : constant(t),
              linear(Mul(t, MulSub(Mul(t, t), Set(floats, 1.0F / 3), Set(floats, 1.0F / 3)))),
              square(Mul(linear, MulSub(Mul(t, t), Set(floats, 0.1F), Set(floats, 0.4F)))) {}

        HWY_INLINE Floats at(Floats x) const { return MulAdd(MulAdd(square, x, linear), x, constant); }
    };

    struct Timing {
        Weight of_a, of_b;

        HWY_INLINE Timing(Floats t, Floats /*duration*/) : of_a(Sub(Set(floats, 1), t)), of_b(t) {}
    };

    static HWY_INLINE Quats blend(const Segments& at, const Timing& timing) {
        const Quats a = Keys::load(at.from, at.lane);
        const Quats b = Keys::load(at.to, at.lane);
        const Floats cosine = fused_dot(a, b);
        if (HWY_UNLIKELY(!AllFalse(floats, And(at.used(), Lt(cosine, Set(floats, short_arc_cosine))))))
            return long_slerp(a, b, timing.of_b.constant);
        const Floats x = Sub(cosine, Set(floats, 1));
        return weighted_sum(a, timing.of_a.at(x), b, timing.of_b.at(x));
    }

    static HWY_INLINE Quats finish(const runtime::RotationChunk& /*chunk*/, std::size_t /*lane*/, const Quats& q) {
        return q;
    }
};

}  // namespace

HWY_FLATTEN void smallest_three_kernel(const runtime::PackedClip& clip, double seconds, runtime::Moment* moments,
                                       float* pose) {
    sample_tracks<UnitMethod<SmallestThreeKeys>>(clip, seconds, moments, pose);
}

HWY_FLATTEN void unit_floats_kernel(const runtime::PackedClip& clip, double seconds, runtime::Moment* moments,
                                    float* pose) {
    sample_tracks<UnitMethod<FloatKeys>>(clip, seconds, moments, pose);
}

}  // namespace cubewarp::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace cubewarp {

HWY_EXPORT(smallest_three_kernel);
HWY_EXPORT(unit_floats_kernel);

void sample_unit_floats(const runtime::PackedClip& clip, double seconds, runtime::Moment* moments, float* pose) {
    HWY_DYNAMIC_DISPATCH(unit_floats_kernel)(clip, seconds, moments, pose);
}

void sample_smallest_three(const runtime::PackedClip& clip, double seconds, runtime::Moment* moments, float* pose) {
    HWY_DYNAMIC_DISPATCH(smallest_three_kernel)(clip, seconds, moments, pose);
}

runtime::PackedClip to_smallest_three(runtime::PackedClip clip) {
    std::vector<std::uint8_t> rows;
    for (runtime::RotationChunk& chunk : clip.chunks) {
        const std::size_t keys = clip.timelines[chunk.timelines[0]].times.size();
        const std::size_t start = rows.size();
        const std::size_t lanes = chunk.count;
        rows.resize(start + 6 * lanes * keys);
        for (std::size_t i = 0; i < keys * lanes; ++i) {
            const std::size_t key = i / lanes;
            const std::size_t lane = i % lanes;
            Quat q{};
            for (std::size_t k = 0; k < 4; ++k)
                std::memcpy(&q[k], &clip.rows[chunk.starts[0] + 4 * ((4 * key + k) * lanes + lane)], 4);
            const auto largest = static_cast<std::size_t>(
                std::ranges::max_element(q, {}, [](float x) { return std::abs(x); }) - q.begin());
            std::swap(q[largest], q[3]);
            std::uint64_t bits = (largest + 1) % 4 | (q[3] < 0 ? 4 : 0);
            for (std::size_t k = 0; k < 3; ++k)
                bits |= static_cast<std::uint64_t>(std::lround((q[k] / std::numbers::sqrt2 + 0.5) * 32767))
                        << (3 + 15 * k);
            const std::uint64_t high = bits >> 32;
            std::memcpy(&rows[start + 6 * lanes * key + 4 * lane], &bits, 4);
            std::memcpy(&rows[start + 6 * lanes * key + 4 * lanes + 2 * lane], &high, 2);
        }
        chunk.starts[0] = static_cast<std::uint32_t>(start);
        chunk.row_size = 6 * chunk.count;
    }
    rows.resize(rows.size() + runtime::chunk_lanes * sizeof(float));
    clip.rows = std::move(rows);
    return clip;
}

}  // namespace cubewarp
#endif
