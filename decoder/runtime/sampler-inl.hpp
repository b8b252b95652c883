// The sampler, but for how two keys become a rotation. The benchmark's peer differs from ours in that alone.
#if defined(CUBEWARP_SAMPLER_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef CUBEWARP_SAMPLER_INL
#undef CUBEWARP_SAMPLER_INL
#else
#define CUBEWARP_SAMPLER_INL
#endif

#include <algorithm>

#include <cubewarp/runtime.hpp>

#include "decoder/runtime/interpolate-inl.hpp"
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

// Finds the keys on either side of the time, starting from where the moment was last.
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

// The two keys of each lane of a chunk whose tracks have their own times.
struct alignas(64) GatheredKeys {
    runtime::ByLane<float> fractions{}, durations{};
    std::array<std::array<std::uint8_t, runtime::chunk_lanes*(sizeof(Quat) + runtime::tangents_size)>, 2> rows{};

    HWY_NOINLINE GatheredKeys(const runtime::PackedClip& clip, const runtime::RotationChunk& chunk,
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
                    // A copy of a constant size is one move, where any other is a call.
                    if (field == 4) {
                        std::memcpy(target, key + offset, 4);
                    } else if (field == 2) {
                        std::memcpy(target, key + offset, 2);
                    } else {
                        *target = key[offset];
                    }
                }
            }
        }
    }
};

// The keys on either side of a moment, for a vector's worth of a chunk's tracks.
struct Segments {
    const runtime::RotationChunk& chunk;
    std::size_t lane;
    KeyRow from, to;

    HWY_INLINE hn::Mask<FloatTag> used() const { return FirstN(floats, chunk.count - lane); }
};

using QuatPlanes = std::array<runtime::ByLane<float>, 4>;

HWY_INLINE Quats load_planes(const QuatPlanes& planes, std::size_t lane) {
    return {Load(floats, &planes[0][lane]), Load(floats, &planes[1][lane]), Load(floats, &planes[2][lane]),
            Load(floats, &planes[3][lane])};
}

HWY_INLINE void store_planes(const Quats& q, QuatPlanes& planes, std::size_t lane) {
    Store(q.x, floats, &planes[0][lane]);
    Store(q.y, floats, &planes[1][lane]);
    Store(q.z, floats, &planes[2][lane]);
    Store(q.w, floats, &planes[3][lane]);
}

#if HWY_TARGET == HWY_SCALAR
HWY_INLINE void scatter(const Quats& q, const std::uint32_t* places, float* HWY_RESTRICT pose) {
    StoreInterleaved4(q.x, q.y, q.z, q.w, floats, pose + places[0]);
}
#else
// Each four lanes go to every fourth place.
template <class Tag>
HWY_INLINE void store_blocks(Tag tag, hn::Vec<Tag> blocks, const std::uint32_t* places, float* HWY_RESTRICT pose) {
    if constexpr (hn::MaxLanes(Tag()) == 4) {
        StoreU(blocks, tag, pose + places[0]);
    } else {
        const hn::Half<Tag> half;
        store_blocks(half, LowerHalf(half, blocks), places, pose);
        store_blocks(half, UpperHalf(half, blocks), places + Lanes(half), pose);
    }
}

// Transposing within each four lanes is cheap, and no more is needed, since each rotation has its own place.
HWY_INLINE void scatter(const Quats& q, const std::uint32_t* places, float* HWY_RESTRICT pose) {
    const hn::Repartition<std::uint64_t, FloatTag> pairs;
    const auto store_two = [&](Floats xy, Floats zw, const std::uint32_t* first) HWY_ATTR {
        const auto a = BitCast(pairs, xy);
        const auto b = BitCast(pairs, zw);
        store_blocks(floats, BitCast(floats, InterleaveLower(pairs, a, b)), first, pose);
        store_blocks(floats, BitCast(floats, InterleaveUpper(pairs, a, b)), first + 1, pose);
    };
    store_two(InterleaveLower(floats, q.x, q.y), InterleaveLower(floats, q.z, q.w), places);
    store_two(InterleaveUpper(floats, q.x, q.y), InterleaveUpper(floats, q.z, q.w), places + 2);
}
#endif

// A `Method` has three parts. `Timing` is whatever depends only on the fraction and the duration of a segment, `blend`
// interpolates, and `finish` does the rest, which is the same for every kind of key.
template <class Method>
class RotationSampler {
  public:
    HWY_INLINE RotationSampler(const runtime::PackedClip& clip, const runtime::Moment* moments)
        : clip_(clip), moments_(moments) {}

    // Two short loops over a few chunks let the processor overlap them, where one long chain would leave it waiting.
    HWY_INLINE void sample(float* HWY_RESTRICT pose) {
        HWY_ALIGN std::array<QuatPlanes, 4> blended;
        for (std::span<const runtime::RotationChunk> rest = clip_.chunks; !rest.empty();) {
            const std::size_t count = std::min(rest.size(), blended.size());
            for (std::size_t i = 0; i < count; ++i) {
                if (HWY_LIKELY(rest[i].shares_rows)) {
                    blend_shared(rest[i], blended[i]);
                } else {
                    blend_gathered(rest[i], blended[i]);
                }
            }
            for (std::size_t i = 0; i < count; ++i) {
                for_each_vector(rest[i], [&](std::size_t lane) HWY_ATTR {
                    scatter(Method::finish(rest[i], lane, load_planes(blended[i], lane)), &rest[i].places[lane], pose);
                });
            }
            rest = rest.subspan(count);
        }
    }

  private:
    using Timing = typename Method::Timing;

    template <class Work>
    static HWY_INLINE void for_each_vector(const runtime::RotationChunk& chunk, Work work) {
        std::size_t lane = 0;
        do {
            work(lane);
            lane += Lanes(floats);
        } while (Lanes(floats) < runtime::chunk_lanes && lane < chunk.count);
    }

    HWY_INLINE void blend_shared(const runtime::RotationChunk& chunk, QuatPlanes& blended) {
        if (const runtime::Moment* moment = &moments_[chunk.timelines[0]]; moment != timed_) {
            timed_ = moment;
            timing_ = Timing(Set(floats, moment->fraction), Set(floats, moment->duration));
        }
        const std::uint8_t* rows = &clip_.rows[chunk.starts[0]];
        const KeyRow from{rows + std::size_t{timed_->key} * chunk.row_size, chunk.count};
        const KeyRow to{rows + std::size_t{timed_->next} * chunk.row_size, chunk.count};
        for_each_vector(chunk, [&](std::size_t lane) HWY_ATTR {
            store_planes(Method::blend({chunk, lane, from, to}, timing_), blended, lane);
        });
    }

    HWY_INLINE void blend_gathered(const runtime::RotationChunk& chunk, QuatPlanes& blended) const {
        const GatheredKeys keys(clip_, chunk, moments_);
        const KeyRow from{keys.rows[0].data(), runtime::chunk_lanes};
        const KeyRow to{keys.rows[1].data(), runtime::chunk_lanes};
        for_each_vector(chunk, [&](std::size_t lane) HWY_ATTR {
            const Timing timing(Load(floats, &keys.fractions[lane]), Load(floats, &keys.durations[lane]));
            store_planes(Method::blend({chunk, lane, from, to}, timing), blended, lane);
        });
    }

    const runtime::PackedClip& clip_;
    const runtime::Moment* moments_;
    const runtime::Moment* timed_ = nullptr;  // What `timing_` is for.
    Timing timing_{Zero(floats), Zero(floats)};
};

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

template <class Method>
HWY_INLINE void sample_tracks(const runtime::PackedClip& clip, double seconds, runtime::Moment* moments, float* pose) {
    for (std::size_t i = 0; i < clip.timelines.size(); ++i) seek(clip.timelines[i], seconds, moments[i]);
    std::ranges::copy(clip.constants, pose + clip.first_constant);
    RotationSampler<Method>(clip, moments).sample(pose);
    for (const runtime::FloatTracks& tracks : clip.floats) sample_floats(tracks, moments[tracks.timeline], pose);
}

}  // namespace cubewarp::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
