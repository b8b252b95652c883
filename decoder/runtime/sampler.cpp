// Each batch goes through short loops: its digits are unpacked, its keys blended, and the results finished. The
// processor overlaps the turns of such a loop, where one long chain would leave it waiting.
//
// Rotations are interpolated as the points that their digits name. Neither key is ever made into a unit quaternion or
// multiplied by its reference: only the result is.
#include "decoder/runtime/sampler.hpp"

#include <cassert>
#include <cmath>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "decoder/runtime/sampler.cpp"
#include <hwy/foreach_target.h>
// This must follow foreach_target.h.
#include <hwy/highway.h>

#include "decoder/runtime/columns-inl.hpp"
#include "decoder/runtime/pose-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace cubewarp::HWY_NAMESPACE {
namespace {

using runtime::Batch;
using runtime::KeyKind;

// A table's last vector runs on past its tracks.
struct alignas(64) ByTrack : std::array<float, Batch::max_tracks + max_lanes> {};

// The keys on either side of the time, as digits, for each track of a batch.
struct BatchKeys {
    std::array<ByTrack, runtime::max_planes> from, to;
    ByTrack fractions, durations;
};

// Finds the time on each timeline that is asked for. Tables that follow each other mostly have the same one.
class Seeker {
  public:
    HWY_INLINE Seeker(const runtime::PackedClip& clip, double seconds, std::span<std::uint32_t> hints)
        : clip_(clip), seconds_(seconds), hints_(hints) {}

    HWY_INLINE const runtime::Moment& on(std::uint32_t timeline) {
        if (timeline != timeline_) {
            timeline_ = timeline;
            moment_ = seek(clip_.blob[clip_.timelines][timeline], clip_.blob, seconds_,
                           hints_[std::min<std::size_t>(timeline, hints_.size() - 1)]);
        }
        return moment_;
    }

  private:
    const runtime::PackedClip& clip_;
    double seconds_;
    std::span<std::uint32_t> hints_;
    std::uint32_t timeline_ = UINT32_MAX;
    runtime::Moment moment_;
};

template <KeyKind kind>
HWY_INLINE void unpack_batch(const runtime::Blob& blob, const Batch& batch, Seeker& seeker, BatchKeys& keys) {
    constexpr std::size_t planes = planes_of(kind);
    std::size_t first = 0;
    for (const runtime::Table& table : blob[batch.tables]) {
        const runtime::Moment& moment = seeker.on(table.timeline);
        const std::size_t count = table.tracks;
        RowReader rows(blob, table.columns, planes * count, moment.key, moment.next);
        for (std::size_t plane = 0; plane < planes; ++plane) {
            for (std::size_t lane = 0; lane < count; lane += Lanes(floats)) {
                const DigitPair digits = rows.next(std::min(Lanes(floats), count - lane));
                StoreU(ConvertTo(floats, digits.from), floats, &keys.from[plane][first + lane]);
                StoreU(ConvertTo(floats, digits.to), floats, &keys.to[plane][first + lane]);
            }
        }
        for (std::size_t lane = 0; lane < count; lane += Lanes(floats)) {
            StoreU(Set(floats, moment.fraction), floats, &keys.fractions[first + lane]);
            if (kind == KeyKind::cubic) StoreU(Set(floats, moment.duration), floats, &keys.durations[first + lane]);
        }
        first += count;
    }
}

// A vector's worth of a batch's tracks. What the lanes without a track load could be slow to compute with, so it is
// zeroed.
class TrackLanes {
  public:
    HWY_INLINE TrackLanes(const runtime::Blob& blob, const Batch& batch, std::size_t first)
        : places_(blob.at<std::uint32_t>(batch.places) + first),
          tracks_(batch.tracks),
          first_(first),
          used_(FirstN(floats, tracks_ - first)) {}

    HWY_INLINE hn::Mask<FloatTag> used() const { return used_; }
    HWY_INLINE std::size_t count() const { return std::min(Lanes(floats), tracks_ - first_); }
    HWY_INLINE const std::uint32_t* places() const { return places_; }

    HWY_INLINE Floats of(const ByTrack& values) const { return IfThenElseZero(used_, Load(floats, &values[first_])); }
    HWY_INLINE Floats factor(std::size_t k) const {
        return IfThenElseZero(used_,
                              load_bytes(floats, reinterpret_cast<const std::uint8_t*>(places_ + (1 + k) * tracks_)));
    }

  private:
    const std::uint32_t* places_;
    std::size_t tracks_, first_;
    hn::Mask<FloatTag> used_;
};

// A key as a quaternion of any length, and relative to its track's reference.
template <KeyKind kind>
HWY_INLINE Quats point_of(const TrackLanes& lanes, const std::array<ByTrack, runtime::max_planes>& digits) {
    const auto digit = [&](std::size_t plane) HWY_ATTR { return lanes.of(digits[plane]); };
    if constexpr (kind == KeyKind::components) return {digit(0), digit(1), digit(2), digit(3)};
    const Floats step = Abs(lanes.factor(0));
    if constexpr (kind == KeyKind::stereographic) {
        const Floats x = Mul(digit(0), step);
        const Floats y = Mul(digit(1), step);
        const Floats z = Mul(digit(2), step);
        return {x, y, z, Mul(NegMulAdd(x, x, NegMulAdd(y, y, NegMulAdd(z, z, Set(floats, 1)))), Set(floats, 0.5F))};
    }
    const Floats linear = Mul(step, Set(floats, static_cast<float>(1 - warp_weight)));
    const Floats cubic = Mul(Mul(step, step), Mul(step, Set(floats, static_cast<float>(warp_weight))));
    const auto warped = [&](Floats n) HWY_ATTR { return Mul(n, MulAdd(Mul(n, n), cubic, linear)); };
    const Quats point{warped(digit(0)), warped(digit(1)), warped(digit(2)), Set(floats, 1)};
    if constexpr (kind == KeyKind::cube) return point;
    const Ints chart = ConvertTo(ints, digit(3));
    const Floats sign = BitCast(floats, hn::ShiftLeft<31>(hn::ShiftRight<2>(chart)));
    const Quats q = swap_face(point, And(chart, Set(ints, 3)));
    return {Xor(q.x, sign), Xor(q.y, sign), Xor(q.z, sign), Xor(q.w, sign)};
}

// A slerp lies along a + ratio * b, for keys of one length. On a short arc the ratio is linear in its cosine.
template <bool may_negate>
HWY_INLINE Quats slerp_points(const Quats& a, const Quats& b, Floats t, hn::Mask<FloatTag> used) {
    const Floats a_squared = fused_dot(a, a);
    // An error here only slides the result along the arc, so a rough root will do.
    const Floats scale = inverse_root<14>(Mul(a_squared, fused_dot(b, b)));
    const Floats cosine = Mul(fused_dot(a, b), scale);
    if (HWY_UNLIKELY(!AllFalse(floats, And(used, Lt(cosine, Set(floats, short_arc_cosine))))))
        return long_slerp<may_negate>(a, b, t);
    const Floats bend = Mul(Sub(cosine, Set(floats, 1)), MulSub(t, Set(floats, 2.0F / 3), Set(floats, 1.0F / 3)));
    return weighted_sum(a, Sub(Set(floats, 1), t), b, Mul(Mul(a_squared, scale), MulAdd(t, bend, t)));
}

template <KeyKind kind>
HWY_INLINE void sample_rotations(const runtime::PackedClip& clip, const Batch& batch, BatchKeys& keys,
                                 float* HWY_RESTRICT pose) {
    auto& blended = keys.from;
    for (std::size_t first = 0; first < batch.tracks; first += Lanes(floats)) {
        const TrackLanes lanes(clip.blob, batch, first);
        const Quats q = slerp_points<kind != KeyKind::components>(
            point_of<kind>(lanes, keys.from), point_of<kind>(lanes, keys.to), lanes.of(keys.fractions), lanes.used());
        Store(q.x, floats, &blended[0][first]);
        Store(q.y, floats, &blended[1][first]);
        Store(q.z, floats, &blended[2][first]);
        Store(q.w, floats, &blended[3][first]);
    }
    for (std::size_t first = 0; first < batch.tracks; first += Lanes(floats)) {
        const TrackLanes lanes(clip.blob, batch, first);
        const auto part = [&](std::size_t k) HWY_ATTR { return Load(floats, &blended[k][first]); };
        Quats q{part(0), part(1), part(2), part(3)};
        if constexpr (kind != KeyKind::components)
            q = lane_product({lanes.factor(1), lanes.factor(2), lanes.factor(3), Set(floats, 1)}, q);
        Floats scale = inverse_root(fused_dot(q, q));
        if constexpr (kind != KeyKind::components) scale = CopySignToAbs(scale, lanes.factor(0));
        q = {Mul(q.x, scale), Mul(q.y, scale), Mul(q.z, scale), Mul(q.w, scale)};

        const std::uint32_t* places = lanes.places();
        HWY_ALIGN std::array<std::uint32_t, max_lanes> padded;
        if (lanes.count() < Lanes(floats)) {
            constexpr hn::RebindToUnsigned<IntTag> words;
            Store(IfThenElse(RebindMask(words, lanes.used()), LoadU(words, places), Set(words, clip.spare_place)),
                  words, padded.data());
            places = padded.data();
        }
        scatter_rotations(q, places, pose);
    }
}

template <KeyKind kind>
HWY_INLINE Floats float_of(const TrackLanes& lanes, const std::array<ByTrack, runtime::max_planes>& digits,
                           std::size_t plane) {
    if constexpr (kind != KeyKind::exact) return Mul(lanes.of(digits[plane]), lanes.factor(plane));
    return BitCast(floats,
                   Or(hn::ShiftLeft<16>(ConvertTo(ints, lanes.of(digits[0]))), ConvertTo(ints, lanes.of(digits[1]))));
}

template <KeyKind kind>
HWY_INLINE void sample_floats(const runtime::PackedClip& clip, const Batch& batch, BatchKeys& keys,
                              float* HWY_RESTRICT pose) {
    ByTrack& values = keys.from[0];
    for (std::size_t first = 0; first < batch.tracks; first += Lanes(floats)) {
        const TrackLanes lanes(clip.blob, batch, first);
        const auto from = [&](std::size_t plane) HWY_ATTR { return float_of<kind>(lanes, keys.from, plane); };
        const auto to = [&](std::size_t plane) HWY_ATTR { return float_of<kind>(lanes, keys.to, plane); };
        const Floats t = lanes.of(keys.fractions);
        if constexpr (kind == KeyKind::cubic) {
            const auto [of_a, of_out, of_in, of_b] = hermite_weights(t, lanes.of(keys.durations));
            Store(MulAdd(from(1), of_a, MulAdd(from(2), of_out, MulAdd(to(0), of_in, Mul(to(1), of_b)))), floats,
                  &values[first]);
        } else {
            Store(MulAdd(Sub(to(0), from(0)), t, from(0)), floats, &values[first]);
        }
    }
    const auto* places = clip.blob.at<std::uint32_t>(batch.places);
    for (std::size_t track = 0; track < batch.tracks; ++track) pose[places[track]] = values[track];
}

template <KeyKind kind>
HWY_INLINE void sample_batch(const runtime::PackedClip& clip, const Batch& batch, Seeker& seeker,
                             float* HWY_RESTRICT pose) {
    BatchKeys keys;
    unpack_batch<kind>(clip.blob, batch, seeker, keys);
    if constexpr (kind < KeyKind::scalar) {
        sample_rotations<kind>(clip, batch, keys, pose);
    } else {
        sample_floats<kind>(clip, batch, keys, pose);
    }
}

}  // namespace

HWY_FLATTEN void sample_kernel(const runtime::PackedClip& clip, double seconds, std::span<std::uint32_t> hints,
                               float* pose) {
    Seeker seeker(clip, seconds, hints);
    for (const Batch& batch : clip.blob[clip.batches]) {
        switch (batch.kind) {
            case KeyKind::cube: sample_batch<KeyKind::cube>(clip, batch, seeker, pose); break;
            case KeyKind::charted: sample_batch<KeyKind::charted>(clip, batch, seeker, pose); break;
            case KeyKind::stereographic: sample_batch<KeyKind::stereographic>(clip, batch, seeker, pose); break;
            case KeyKind::components: sample_batch<KeyKind::components>(clip, batch, seeker, pose); break;
            case KeyKind::scalar: sample_batch<KeyKind::scalar>(clip, batch, seeker, pose); break;
            case KeyKind::exact: sample_batch<KeyKind::exact>(clip, batch, seeker, pose); break;
            case KeyKind::cubic: sample_batch<KeyKind::cubic>(clip, batch, seeker, pose); break;
        }
    }
}

}  // namespace cubewarp::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace cubewarp {

HWY_EXPORT(sample_kernel);

void runtime::sample_clip(const PackedClip& clip, double seconds, std::span<std::uint32_t> hints, float* pose) {
    assert(!hints.empty());
    for (const auto& [place, value] : clip.blob[clip.still_rotations]) std::memcpy(pose + place, &value, sizeof value);
    for (const auto& [place, value] : clip.blob[clip.still_floats]) pose[place] = value;
    HWY_DYNAMIC_DISPATCH(sample_kernel)(clip, seconds, hints, pose);
    for (const std::uint32_t place : clip.blob[clip.cubic_rotations]) {
        float* q = pose + place;
        const float scale = 1 / std::sqrt(q[0] * q[0] + q[1] * q[1] + q[2] * q[2] + q[3] * q[3]);
        for (std::size_t k = 0; k < 4; ++k) q[k] *= scale;
    }
}

}  // namespace cubewarp
#endif
