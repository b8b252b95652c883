// The keys of a simple track. They take the steps of unpack() and expand(), with less between them: digits stay in
// floats, and w is known to start as 1. Each loop is a short chain of steps, so that a processor overlaps its passes.
#if defined(CUBEWARP_SIMPLE_KEYS_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef CUBEWARP_SIMPLE_KEYS_INL
#undef CUBEWARP_SIMPLE_KEYS_INL
#else
#define CUBEWARP_SIMPLE_KEYS_INL
#endif

#include <algorithm>
#include <array>
#include <cstdint>
#include <cstring>
#include <span>

#include <hwy/cache_control.h>

#include "decoder/codec/simple/codes-inl.hpp"
#include "decoder/codec/simple/grids-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace cubewarp::HWY_NAMESPACE::simple {

// Nearly every track is one batch, and a batch stays in the first-level cache.
constexpr std::size_t batch_keys = 256;

// How far prefetching runs ahead of the stores: about two real tracks.
constexpr std::size_t prefetch_floats = 512;

// A batch's digits, and later its points on the cube. Each vector of them is in the order of key_of_lane.
struct alignas(64) Points : std::array<std::array<float, batch_keys>, 3> {
    HWY_INLINE Floats load(std::size_t axis, std::size_t i) const { return Load(floats, &(*this)[axis][i]); }
    HWY_INLINE void store(std::size_t axis, std::size_t i, Floats value) { Store(value, floats, &(*this)[axis][i]); }
    HWY_INLINE Quats quats(std::size_t i, Floats w) const { return {load(0, i), load(1, i), load(2, i), w}; }
};

// One axis of one track's grid.
class Axis {
  public:
    HWY_INLINE Axis(const Grids& grids, std::size_t track, std::size_t axis)
        : levels_(ConvertTo(floats, Set(ints, grids.levels[axis][track]))),
          half_origin_(Set(floats, grids.half_origin[axis][track])),
          cubic_(Set(floats, grids.cubic[track])),
          linear_(Set(floats, grids.linear[track])) {}

    // A damaged code's top digit wraps round, at most once. As words, negative floats are the largest.
    HWY_INLINE Floats wrapped(Floats digit) const {
        return BitCast(floats, Min(BitCast(words, digit), BitCast(words, Sub(digit, levels_))));
    }

    HWY_INLINE Floats coordinate(Floats digit) const { return warp(Add(digit, half_origin_), cubic_, linear_); }

  private:
    Floats levels_, half_origin_, cubic_, linear_;
};

// A batch of one track's codes.
struct Codes {
    const std::uint8_t* bytes;
    unsigned bits;
    std::size_t count;
};

// A quarter of moving tracks turn about one axis, as a knee does. There a code is a digit already.
HWY_INLINE void find_hinge_points(const Grids& grids, std::size_t track, std::size_t axis, Codes codes,
                                  Points& points) {
    const std::size_t second = axis == 0 ? 1 : 0;
    const std::size_t third = axis == 2 ? 1 : 2;
    const Axis moving(grids, track, axis);
    const Floats second_coordinate = Axis(grids, track, second).coordinate(Zero(floats));
    const Floats third_coordinate = Axis(grids, track, third).coordinate(Zero(floats));
    for_each_vector(codes.bytes, codes.bits, codes.count, [&](std::size_t i, Ints code) HWY_ATTR {
        points.store(axis, i, moving.coordinate(moving.wrapped(ConvertTo(floats, code))));
        points.store(second, i, second_coordinate);
        points.store(third, i, third_coordinate);
    });
}

HWY_INLINE void find_points(const Grids& grids, std::size_t track, Codes codes, Points& points) {
    const auto levels = [&](std::size_t axis) { return static_cast<std::uint32_t>(grids.levels[axis][track]); };
    const std::uint32_t plane_size = levels(0) * levels(1);
    const bool is_hinge = plane_size * levels(2) == std::max({levels(0), levels(1), levels(2)});
    if (is_hinge) {
        const std::size_t axis = levels(0) > 1 ? 0 : levels(1) > 1 ? 1 : 2;
        find_hinge_points(grids, track, axis, codes, points);
        return;
    }

    // The last axis takes a code's plane, and the first its place within that plane.
    if (codes.bits <= FloatDivisor::dividend_bits) {
        const FloatDivisor plane(plane_size);
        for_each_vector(codes.bytes, codes.bits, codes.count, [&](std::size_t i, Ints code) HWY_ATTR {
            Floats place = ConvertTo(floats, code);
            points.store(2, i, plane.divide(place));
            points.store(0, i, place);
        });
    } else {
        const Divisor plane(plane_size);
        for_each_vector(codes.bytes, codes.bits, codes.count, [&](std::size_t i, Ints code) HWY_ATTR {
            points.store(2, i, ConvertTo(floats, plane.divide(code, code)));
            points.store(0, i, ConvertTo(floats, code));
        });
    }

    const FloatDivisor row(levels(0));
    const std::array<Axis, 3> axes{{{grids, track, 0}, {grids, track, 1}, {grids, track, 2}}};
    HWY_UNROLL(1)
    for (std::size_t i = 0; i < codes.count; i += lanes) {
        Floats place = points.load(0, i);
        points.store(1, i, axes[1].coordinate(row.divide(place)));
        points.store(0, i, axes[0].coordinate(place));
        points.store(2, i, axes[2].coordinate(axes[2].wrapped(points.load(2, i))));
    }
}

HWY_INLINE Quats scaled(const Quats& q, Floats scale) {
    return {Mul(q.x, scale), Mul(q.y, scale), Mul(q.z, scale), Mul(q.w, scale)};
}

HWY_INLINE void store_keys(const Quats& q, float* to) {
    turn_blocks(q.x, q.y, q.z, q.w, [=](std::size_t k, Floats keys) HWY_ATTR { StoreU(keys, floats, to + k * lanes); });
}

// Writes whole vectors of keys. The slow root and the slow division each get a loop, to overlap with other work.
template <bool has_reference>
HWY_INLINE void write_keys(const Quat& reference, Points& points, std::size_t count, float* to) {
    const Floats one = Set(floats, 1);
    alignas(64) std::array<float, batch_keys> ws;
    alignas(64) std::array<float, batch_keys> lengths;
    HWY_UNROLL(1)
    for (std::size_t i = 0; i < count; i += lanes) {
        Quats q = points.quats(i, one);
        if constexpr (has_reference) {
            q = multiply(reference, q);
            points.store(0, i, q.x);
            points.store(1, i, q.y);
            points.store(2, i, q.z);
            Store(q.w, floats, &ws[i]);
        }
        Store(Sqrt(squared_length(q)), floats, &lengths[i]);
        // The next loop's stores come in a burst, which outruns the processor's own prefetching.
        for (std::size_t k = 0; k < 4 * lanes; k += cache_line_size / sizeof(float))
            hwy::Prefetch(to + 4 * i + prefetch_floats + k);
    }
    HWY_UNROLL(1)
    for (std::size_t i = 0; i < count; i += lanes) {
        const Quats q = points.quats(i, has_reference ? Load(floats, &ws[i]) : one);
        store_keys(scaled(q, Div(one, Load(floats, &lengths[i]))), to + 4 * i);
    }
}

// `bytes` run from the track's codes to the payload's end, and `room` is the number of keys that `to` can hold.
HWY_INLINE void decode_moving_track(const Headers& headers, const Grids& grids, std::size_t track,
                                    std::span<const std::uint8_t> bytes, float* to, std::size_t room) {
    const unsigned bits = headers.bits[track];
    const std::size_t keys = headers.keys[track];
    for (std::size_t first = 0; first < keys; first += batch_keys) {
        const std::size_t count = std::min(batch_keys, keys - first);
        std::array<std::uint8_t, 4 * batch_keys + vector_size> last_codes;
        const std::uint8_t* codes =
            with_overrun<vector_size>(bytes.subspan(first / 8 * bits), (count * bits + 7) / 8, last_codes);
        Points points;
        find_points(grids, track, {codes, bits, count}, points);

        // A last vector overruns into the next track's place, or at the payload's end goes through a buffer.
        std::array<float, 4 * batch_keys> last_keys;
        const bool fits = first + hwy::RoundUpTo(count, lanes) <= room;
        float* target = fits ? to + 4 * first : last_keys.data();
        if ((headers.flags[track] & packed_has_reference) != 0) {
            const auto& [x, y, z, w] = grids.reference;
            const Quat reference{x[track], y[track], z[track], w[track]};
            write_keys<true>(reference, points, count, target);
        } else {
            write_keys<false>({}, points, count, target);
        }
        if (!fits) std::memcpy(to + 4 * first, last_keys.data(), count * sizeof(Quat));
    }
}

HWY_INLINE void repeat_key(const Quat& key, std::size_t count, float* to) {
    const Floats keys = LoadDup128(floats, key.data());
    std::size_t i = 0;
    for (; i + lanes <= 4 * count; i += lanes) StoreU(keys, floats, to + i);
    for (; i < 4 * count; i += 4) std::memcpy(to + i, &key, sizeof key);
}

// The key of code 0 on each grid. That is all there is to a track that holds still, as a quarter of real tracks do.
HWY_INLINE void find_first_keys(const Grids& grids, std::size_t count, Column<Quat>& keys) {
    for (std::size_t first = 0; first < count; first += lanes) {
        const auto load = [&](const Column<float>& column) HWY_ATTR { return Load(floats, &column[first]); };
        const auto coordinate = [&](std::size_t axis) HWY_ATTR {
            return warp(load(grids.half_origin[axis]), load(grids.cubic), load(grids.linear));
        };
        const auto& [x, y, z, w] = grids.reference;
        const Quats reference{load(x), load(y), load(z), load(w)};
        const Quats point = multiply(reference, {coordinate(0), coordinate(1), coordinate(2), Set(floats, 1)});
        const Quats q = scaled(point, Div(Set(floats, 1), Sqrt(squared_length(point))));
        StoreInterleaved4(q.x, q.y, q.z, q.w, floats, reinterpret_cast<float*>(&keys[first]));
    }
}

}  // namespace cubewarp::HWY_NAMESPACE::simple
HWY_AFTER_NAMESPACE();

#endif
