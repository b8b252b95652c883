// The sampler, but for how a key becomes a quaternion. The benchmark's peer differs from ours in that alone.
//
// Unlike the codec's kernels these fuse multiplies and estimate roots, so the last digits differ between processors.
#if defined(CUBEWARP_SAMPLER_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef CUBEWARP_SAMPLER_INL
#undef CUBEWARP_SAMPLER_INL
#else
#define CUBEWARP_SAMPLER_INL
#endif

#include <algorithm>

#include <cubewarp/runtime.hpp>

#include "decoder/codec/simd-inl.hpp"
#include "decoder/runtime/packed_clip.hpp"

HWY_BEFORE_NAMESPACE();
namespace cubewarp::HWY_NAMESPACE {

// One key of every track in a chunk.
struct KeyRow {
    const std::uint8_t* bytes;
    std::size_t lanes;

    // The field at this offset in each key, from one lane on.
    template <class Field>
    HWY_INLINE auto load(std::size_t offset, std::size_t lane) const {
        return load_bytes(hn::Rebind<Field, FloatTag>(), bytes + offset * lanes + sizeof(Field) * lane);
    }

    HWY_INLINE Quats load_quats(std::size_t offset, std::size_t lane) const {
        return {load<float>(offset, lane), load<float>(offset + 4, lane), load<float>(offset + 8, lane),
                load<float>(offset + 12, lane)};
    }
};

HWY_INLINE void seek(const runtime::Timeline& timeline, double seconds, runtime::Moment& moment) {
    const float* times = timeline.times.data();
    const std::size_t last = timeline.times.size() - 1;
    std::size_t key = std::min<std::size_t>(moment.key, last);
    // Forward play is at this key or the next, and which of the two is not worth a branch.
    key = std::min(key + (times[std::min(key + 1, last)] <= seconds ? 1 : 0), last);
    if (HWY_UNLIKELY(seconds < times[key] || (key < last && times[key + 1] <= seconds))) {
        key = static_cast<std::size_t>(std::upper_bound(times + 1, times + last + 1, seconds) - times) - 1;
    }
    const std::size_t next = std::min(key + 1, last);
    const float duration = times[next] - times[key];
    const bool moves = !timeline.steps && duration > 0 && seconds > times[key];
    moment = {static_cast<std::uint32_t>(key), static_cast<std::uint32_t>(next),
              moves ? static_cast<float>(seconds - times[key]) / duration : 0, duration};
}

HWY_INLINE Floats fused_dot(const Quats& a, const Quats& b) {
    return MulAdd(a.x, b.x, MulAdd(a.y, b.y, MulAdd(a.z, b.z, Mul(a.w, b.w))));
}

HWY_INLINE Quats weighted_sum(const Quats& a, Floats of_a, const Quats& b, Floats of_b) {
    return {MulAdd(a.x, of_a, Mul(b.x, of_b)), MulAdd(a.y, of_a, Mul(b.y, of_b)), MulAdd(a.z, of_a, Mul(b.z, of_b)),
            MulAdd(a.w, of_a, Mul(b.w, of_b))};
}

HWY_INLINE Floats inverse_root(Floats x) {
    Floats root = ApproximateReciprocalSqrt(x);
    // Arm's estimate has 8 bits, and the others 11 or more.
    for (int step = 0; step < (HWY_ARCH_ARM ? 2 : 1); ++step) {
        root = Mul(root, NegMulAdd(Mul(x, Set(floats, 0.5F)), Mul(root, root), Set(floats, 1.5F)));
    }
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

// Keys that are not of unit length need no normalising: their lengths go into the weights.
template <bool unit>
HWY_INLINE Quats slerp_lanes(const Quats& a, const Quats& b, Floats t, hn::Mask<FloatTag> used) {
    const Floats one = Set(floats, 1);
    const Floats a_scale = unit ? one : inverse_root(fused_dot(a, a));
    const Floats b_scale = unit ? one : inverse_root(fused_dot(b, b));
    const Floats cosine = Mul(Mul(fused_dot(a, b), a_scale), b_scale);
    // Two terms serve turns of up to 32 degrees.
    if (HWY_LIKELY(AllFalse(floats, And(used, Lt(cosine, Set(floats, 0.96F)))))) {
        const Floats x = Sub(cosine, one);
        return weighted_sum(a, Mul(a_scale, arc_weight<2>(Sub(one, t), x)), b, Mul(b_scale, arc_weight<2>(t, x)));
    }
    const Floats x = Sub(Abs(cosine), one);
    const Floats short_way = IfThenElse(Lt(cosine, Zero(floats)), Neg(b_scale), b_scale);
    return weighted_sum(a, Mul(a_scale, arc_weight<17>(Sub(one, t), x)), b, Mul(short_way, arc_weight<17>(t, x)));
}

// The weights of a cubic segment's start, its out-tangent, the next in-tangent and its end.
HWY_INLINE std::array<Floats, 4> hermite_weights(Floats t, Floats duration) {
    const Floats one = Set(floats, 1);
    const Floats ease = Mul(Mul(t, t), Sub(Set(floats, 3), Add(t, t)));
    const Floats bend = Mul(Mul(duration, t), Sub(t, one));
    return {Sub(one, ease), Mul(bend, Sub(t, one)), Mul(bend, t), ease};
}

// `Keys` has the `size` of a key, whether it is of `unit` length, `load` to read one, `cubic_scale` to make it the
// value that its tangents go with, and `finish` for whatever is
// the same for every key of a track, and so can wait until after interpolation.
template <class Keys>
HWY_INLINE Quats interpolate_keys(const runtime::Chunk& chunk, KeyRow from, KeyRow to, std::size_t lane, Floats t,
                                  Floats duration) {
    const Quats a = Keys::load(chunk, from, lane);
    const Quats b = Keys::load(chunk, to, lane);
    if (HWY_LIKELY(!chunk.cubic))
        return Keys::finish(chunk, lane, slerp_lanes<Keys::unit>(a, b, t, FirstN(floats, chunk.count - lane)));

    const auto [of_a, of_out, of_in, of_b] = hermite_weights(t, duration);
    const Quats values = weighted_sum(a, Mul(of_a, Keys::cubic_scale(a)), b, Mul(of_b, Keys::cubic_scale(b)));
    const Quats tangents =
        weighted_sum(from.load_quats(Keys::size + 16, lane), of_out, to.load_quats(Keys::size, lane), of_in);
    const Quats q = weighted_sum(Keys::finish(chunk, lane, values), Set(floats, 1), tangents, Set(floats, 1));
    return weighted_sum(q, inverse_root(fused_dot(q, q)), q, Zero(floats));
}

// The two keys of each lane of a chunk whose tracks have their own times.
struct alignas(64) GatheredKeys {
    runtime::ByLane<float> fractions{}, durations{};
    std::array<std::array<std::uint8_t, runtime::chunk_lanes*(16 + runtime::tangents_size)>, 2> rows{};

    HWY_NOINLINE GatheredKeys(const runtime::PackedClip& clip, const runtime::Chunk& chunk,
                              const runtime::Moment* moments) {
        const std::size_t size = chunk.bytes_per_key();
        for (std::size_t lane = 0; lane < chunk.count; ++lane) {
            const runtime::Moment& moment = moments[chunk.timelines[lane]];
            fractions[lane] = moment.fraction;
            durations[lane] = moment.duration;
            for (std::size_t side = 0; side < 2; ++side) {
                const std::uint8_t* key =
                    &clip.rows[chunk.starts[lane] + (side == 0 ? moment.key : moment.next) * size];
                for (std::size_t offset = 0; offset < size; offset += runtime::field_size(chunk.kind, offset)) {
                    const std::size_t field = runtime::field_size(chunk.kind, offset);
                    std::uint8_t* target = &rows[side][offset * runtime::chunk_lanes + field * lane];
                    field == 4   ? std::memcpy(target, key + offset, 4)
                    : field == 2 ? std::memcpy(target, key + offset, 2)
                                 : std::memcpy(target, key + offset, 1);
                }
            }
        }
    }
};

template <class Keys>
HWY_INLINE void sample_chunk(const runtime::PackedClip& clip, const runtime::Chunk& chunk,
                             const runtime::Moment* moments, float* HWY_RESTRICT pose) {
    HWY_ALIGN std::array<Quat, runtime::chunk_lanes> rotations;
    const auto store = [&](const Quats& q, std::size_t lane)
                           HWY_ATTR { StoreInterleaved4(q.x, q.y, q.z, q.w, floats, rotations[lane].data()); };
    if (HWY_LIKELY(chunk.shares_rows)) {
        const runtime::Moment& moment = moments[chunk.timelines[0]];
        const std::size_t row_size = chunk.row_size;
        const KeyRow from{&clip.rows[chunk.starts[0] + moment.key * row_size], chunk.count};
        const KeyRow to{&clip.rows[chunk.starts[0] + moment.next * row_size], chunk.count};
        for (std::size_t lane = 0; lane < chunk.count; lane += Lanes(floats)) {
            store(interpolate_keys<Keys>(chunk, from, to, lane, Set(floats, moment.fraction),
                                         Set(floats, moment.duration)),
                  lane);
        }
    } else {
        const GatheredKeys keys(clip, chunk, moments);
        for (std::size_t lane = 0; lane < chunk.count; lane += Lanes(floats)) {
            store(interpolate_keys<Keys>(chunk, {keys.rows[0].data(), runtime::chunk_lanes},
                                         {keys.rows[1].data(), runtime::chunk_lanes}, lane,
                                         Load(floats, &keys.fractions[lane]), Load(floats, &keys.durations[lane])),
                  lane);
        }
    }
    // A fixed count needs no branch. The first lane goes last, over whatever the unused ones wrote.
    HWY_UNROLL(16)
    for (std::size_t i = 1; i <= runtime::chunk_lanes; ++i) {
        std::memcpy(pose + chunk.places[runtime::chunk_lanes - i], &rotations[runtime::chunk_lanes - i], sizeof(Quat));
    }
}

HWY_INLINE void sample_floats(const runtime::FloatTracks& tracks, const runtime::Moment& moment,
                              float* HWY_RESTRICT pose) {
    const std::size_t count = tracks.places.size();
    const float* from = &tracks.rows[moment.key * count * (tracks.cubic ? 3 : 1)];
    const float* to = &tracks.rows[moment.next * count * (tracks.cubic ? 3 : 1)];
    const Floats t = Set(floats, moment.fraction);
    for (std::size_t first = 0; first < count; first += Lanes(floats)) {
        const auto load = [&](const float* row, std::size_t part)
                              HWY_ATTR { return LoadU(floats, row + part * count + first); };
        Floats value = MulAdd(Sub(load(to, 0), load(from, 0)), t, load(from, 0));
        if (tracks.cubic) {
            const auto [of_a, of_out, of_in, of_b] = hermite_weights(t, Set(floats, moment.duration));
            value = MulAdd(load(from, 1), of_a,
                           MulAdd(load(from, 2), of_out, MulAdd(load(to, 0), of_in, Mul(load(to, 1), of_b))));
        }
        HWY_ALIGN std::array<float, max_lanes> values;
        Store(value, floats, values.data());
        for (std::size_t lane = 0; lane < std::min(Lanes(floats), count - first); ++lane)
            pose[tracks.places[first + lane]] = values[lane];
    }
}

// `turn(chunk)` samples one chunk.
template <class Turn>
HWY_INLINE void sample_tracks(const runtime::PackedClip& clip, double seconds, runtime::Moment* moments, float* pose,
                              Turn turn) {
    for (std::size_t i = 0; i < clip.timelines.size(); ++i) seek(clip.timelines[i], seconds, moments[i]);
    std::ranges::copy(std::span(clip.base).subspan(clip.overwritten), pose + clip.overwritten);
    for (const runtime::Chunk& chunk : clip.chunks) turn(chunk);
    for (const runtime::FloatTracks& tracks : clip.floats) sample_floats(tracks, moments[tracks.timeline], pose);
}

}  // namespace cubewarp::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
