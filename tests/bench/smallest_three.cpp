#include "tests/bench/smallest_three.hpp"

#include <cmath>
#include <numbers>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "tests/bench/smallest_three.cpp"
#include <hwy/foreach_target.h>
// This must follow foreach_target.h.
#include <hwy/highway.h>

#include "decoder/runtime/pose-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace cubewarp::HWY_NAMESPACE {
namespace {

// One key of every joint.
struct KeyRow {
    const std::uint8_t* bytes;
    std::size_t lanes;

    // The field at this offset in each key, from one lane on.
    template <class Field>
    HWY_INLINE auto load(std::size_t offset, std::size_t lane) const {
        return load_bytes(hn::Rebind<Field, FloatTag>(), bytes + offset * lanes + sizeof(Field) * lane);
    }
};

// The low 32 bits lie in one plane and the high 16 in another.
struct SmallestThreeKeys {
    static constexpr std::size_t size = 6;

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
    static constexpr std::size_t size = 16;

    static HWY_INLINE Quats load(KeyRow row, std::size_t lane) {
        return {row.load<float>(0, lane), row.load<float>(4, lane), row.load<float>(8, lane),
                row.load<float>(12, lane)};
    }
};

// The first three terms of `arc_weight`, with all that depends on t alone worked out.
struct ArcWeight {
    Floats constant, linear, square;

    HWY_INLINE explicit ArcWeight(Floats t)
        : constant(t),
          linear(Mul(t, MulSub(Mul(t, t), Set(floats, 1.0F / 3), Set(floats, 1.0F / 3)))),
          square(Mul(linear, MulSub(Mul(t, t), Set(floats, 0.1F), Set(floats, 0.4F)))) {}

    HWY_INLINE Floats at(Floats x) const { return MulAdd(MulAdd(square, x, linear), x, constant); }
};

// Keys of unit length blend to a rotation of unit length, with no root and nothing left to finish.
template <class Keys>
HWY_INLINE void sample_fixed_rotations(const FixedClip& clip, const runtime::Moment& moment, float* HWY_RESTRICT pose) {
    const KeyRow from{&clip.rows[moment.key * clip.joints * Keys::size], clip.joints};
    const KeyRow to{&clip.rows[moment.next * clip.joints * Keys::size], clip.joints};
    const ArcWeight of_a(Set(floats, 1 - moment.fraction));
    const ArcWeight of_b(Set(floats, moment.fraction));
    for (std::size_t lane = 0; lane < clip.joints; lane += Lanes(floats)) {
        const Quats a = Keys::load(from, lane);
        const Quats b = Keys::load(to, lane);
        const Floats cosine = fused_dot(a, b);
        const Floats x = Sub(cosine, Set(floats, 1));
        const auto is_long = And(FirstN(floats, clip.joints - lane), Lt(cosine, Set(floats, short_arc_cosine)));
        const Quats q = HWY_LIKELY(AllFalse(floats, is_long)) ? weighted_sum(a, of_a.at(x), b, of_b.at(x))
                                                              : long_slerp(a, b, of_b.constant);
        scatter_rotations(q, &clip.places[lane], pose);
    }
}

}  // namespace

HWY_FLATTEN void fixed_keys_kernel(const FixedClip& clip, double seconds, std::uint32_t& hint, float* pose) {
    const runtime::Moment moment = seek(clip.timeline, clip.blob, seconds, hint);
    if (clip.kind == FixedKeys::floats) {
        sample_fixed_rotations<FloatKeys>(clip, moment, pose);
    } else {
        sample_fixed_rotations<SmallestThreeKeys>(clip, moment, pose);
    }
    const Float3& from = clip.path[moment.key];
    for (std::size_t k = 0; k < 3; ++k)
        pose[4 * clip.joints + k] = from[k] + moment.fraction * (clip.path[moment.next][k] - from[k]);
}

}  // namespace cubewarp::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace cubewarp {
namespace {

std::uint64_t smallest_three_bits(Quat q) {
    const auto largest =
        static_cast<std::size_t>(std::ranges::max_element(q, {}, [](float x) { return std::abs(x); }) - q.begin());
    std::swap(q[largest], q[3]);
    std::uint64_t bits = (largest + 1) % 4 | (q[3] < 0 ? 4 : 0);
    for (std::size_t k = 0; k < 3; ++k)
        bits |= static_cast<std::uint64_t>(std::lround((q[k] / std::numbers::sqrt2 + 0.5) * 32767)) << (3 + 15 * k);
    return bits;
}

}  // namespace

HWY_EXPORT(fixed_keys_kernel);

FixedClip::FixedClip(const Scene& scene, const Clip& clip, FixedKeys key_kind)
    : kind(key_kind), joints(scene.nodes.size()) {
    const std::vector<float> times = scene.accessors[clip.samplers[0].input].read<float>();
    runtime::BlobWriter writer;
    timeline = write_timeline(times, false, writer);
    blob = writer.finish();
    path = scene.accessors[clip.samplers[joints].output].read<Float3>();

    const runtime::PoseLayout layout{joints, {}};
    const std::size_t key_size = kind == FixedKeys::floats ? sizeof(Quat) : 6;
    places.resize(joints + runtime::widest_vector, static_cast<std::uint32_t>(layout.spare()));
    rows.resize(times.size() * joints * key_size + runtime::widest_vector * sizeof(float));
    for (std::size_t joint = 0; joint < joints; ++joint) {
        places[joint] = static_cast<std::uint32_t>(runtime::PoseLayout::rotation(joint));
        for (std::size_t key = 0; key < times.size(); ++key) {
            const auto put = [&](std::size_t offset, auto field) {
                std::memcpy(&rows[(key * key_size + offset) * joints + sizeof field * joint], &field, sizeof field);
            };
            const Quat q = scene.accessors[clip.samplers[joint].output].element<4>(key);
            if (kind == FixedKeys::floats) {
                for (std::size_t k = 0; k < 4; ++k) put(sizeof(float) * k, q[k]);
            } else {
                put(0, static_cast<std::uint32_t>(smallest_three_bits(q)));
                put(4, static_cast<std::uint16_t>(smallest_three_bits(q) >> 32));
            }
        }
    }
}

void FixedClip::sample(double seconds, std::uint32_t& hint, float* pose) const {
    HWY_DYNAMIC_DISPATCH(fixed_keys_kernel)(*this, seconds, hint, pose);
}

}  // namespace cubewarp
#endif
