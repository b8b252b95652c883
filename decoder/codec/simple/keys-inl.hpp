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

#include "decoder/codec/simple/codes-inl.hpp"
#include "decoder/codec/simple/grids-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace cubewarp::HWY_NAMESPACE::simple {

// Nearly every track is one batch, and a batch stays in the first-level cache.
constexpr std::size_t batch_keys = 256;

// A batch's digits, and later its points on the cube. Each vector of them is in the order of key_of_lane.
struct alignas(64) Points : std::array<std::array<float, batch_keys>, 3> {
    HWY_INLINE Floats load(std::size_t axis, std::size_t i) const { return Load(floats, &(*this)[axis][i]); }
    HWY_INLINE void store(std::size_t axis, std::size_t i, Floats value) { Store(value, floats, &(*this)[axis][i]); }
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

HWY_INLINE Floats inverse_length(const Quats& q) {
    return Div(Set(floats, 1), Sqrt(squared_length(q)));
}

HWY_INLINE void store_keys(const Quats& q, float* to) {
    turn_blocks(q.x, q.y, q.z, q.w, [=](std::size_t k, Floats keys) HWY_ATTR { StoreU(keys, floats, to + k * lanes); });
}

// Writes whole vectors of keys. `turn` applies the track's reference to a point.
template <class Turn>
HWY_INLINE void write_keys(const Points& points, std::size_t count, float* to, Turn turn) {
    const auto turned = [&](std::size_t i) HWY_ATTR {
        return turn(Quats{points.load(0, i), points.load(1, i), points.load(2, i), Set(floats, 1)});
    };
    // Each vector is started before the last is stored, which hides the wait for its division.
    Quats q = turned(0);
    Floats scale = inverse_length(q);
    std::size_t i = 0;
    HWY_UNROLL(1)
    for (; i + lanes < count; i += lanes) {
        const Quats next = turned(i + lanes);
        const Floats next_scale = inverse_length(next);
        store_keys(scaled(q, scale), to + 4 * i);
        q = next;
        scale = next_scale;
    }
    store_keys(scaled(q, scale), to + 4 * i);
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
            write_keys(points, count, target, [=](const Quats& q) HWY_ATTR { return multiply(reference, q); });
        } else {
            write_keys(points, count, target, [](const Quats& q) HWY_ATTR { return q; });
        }
        if (!fits) std::memcpy(to + 4 * first, last_keys.data(), count * sizeof(Quat));
    }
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
        const Quats q = scaled(point, inverse_length(point));
        StoreInterleaved4(q.x, q.y, q.z, q.w, floats, reinterpret_cast<float*>(&keys[first]));
    }
}

}  // namespace cubewarp::HWY_NAMESPACE::simple
HWY_AFTER_NAMESPACE();

#endif
