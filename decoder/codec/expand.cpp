// Each digit becomes a coordinate on a face of the 4-cube, the warp bends it, and dividing by the point's length puts
// it on the sphere of rotations. A frame is two columns of that rotation's matrix.
//
// That division is the slow step. So the work on a vector is cut in two around it, "start" and "finish", and the loop
// starts one vector before it finishes the previous one.
#include "decoder/codec/expand.hpp"

#include <cassert>
#include <cstring>

#include "decoder/codec/scalar.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "decoder/codec/expand.cpp"
#include <hwy/foreach_target.h>
// This must follow foreach_target.h.
#include <hwy/cache_control.h>
#include <hwy/highway.h>

#include "decoder/codec/simd-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace cubewarp::HWY_NAMESPACE {
namespace {

// Bytes ahead of the stores. It is what a batch of float rotations fills, so one batch fetches for the next.
constexpr std::size_t prefetch_distance = 2048;
constexpr std::size_t cache_line_size = 64;

// Each lane's normal and tangent; the tangent's w is the handedness.
struct Frames {
    Quats normal, tangent;
};

// A point on the warped cube, and the factor that will finish it. The factor takes a slow division.
struct Pending {
    Quats point;
    Floats scale;
    Floats sign;
};

// A batch's coordinates on the warped cube.
struct alignas(64) Coordinates : std::array<std::array<float, DigitBatch::capacity>, 3> {
    HWY_INLINE Quats point(std::size_t i) const {
        const auto& [x, y, z] = static_cast<const array&>(*this);
        return {Load(floats, &x[i]), Load(floats, &y[i]), Load(floats, &z[i]), Set(floats, 1)};
    }
};

// This is a loop of its own, since a processor overlaps short chains of steps better than one long one.
template <Mode mode>
HWY_INLINE void warp_digits(const Expansion& expansion, const DigitBatch& batch, std::size_t count, Coordinates& to) {
    std::size_t i = 0;
    do {
        for (std::size_t axis = 0; axis < 3; ++axis) {
            const Floats n =
                Add(ConvertTo(floats, Load(ints, &batch.axis[axis][i])), Set(floats, expansion.half_origin[axis]));
            // A true division lands on the cube's edges exactly, which is what keeps axis-aligned frames exact.
            const Floats y = mode == Mode::frames
                                 ? warp(Div(n, Set(floats, expansion.half_resolution)))
                                 : warp(n, Set(floats, expansion.cubic), Set(floats, expansion.linear));
            Store(y, floats, &to[axis][i]);
        }
        i += Lanes(floats);
    } while (i < count);
}

HWY_INLINE Pending start_rotations(const Expansion& expansion, Quats q, Ints chart) {
    Floats one = Set(floats, 1);
    if (expansion.charts == 4) q = swap_face(q, chart);
    if (expansion.charts == 8) {
        q = swap_face(q, And(chart, Set(ints, 3)));
        one = Or(one, sign_of(chart));
    }
    if (expansion.has_reference) q = multiply(expansion.reference, q);
    return {q, Div(one, Sqrt(squared_length(q))), one};
}

HWY_INLINE Quats finish_rotations(const Pending& pending) {
    const auto& [q, scale, sign] = pending;
    return {Mul(q.x, scale), Mul(q.y, scale), Mul(q.z, scale), Mul(q.w, scale)};
}

HWY_INLINE Pending start_frames(const Quats& point, Ints chart) {
    const Quats q = swap_face(point, And(chart, Set(ints, 3)));
    // A matrix is quadratic in its quaternion, so it needs no square root.
    return {q, Div(Set(floats, 2), squared_length(q)), Or(Set(floats, 1), sign_of(chart))};
}

HWY_INLINE Frames finish_frames(const Pending& pending) {
    const auto& [q, scale, sign] = pending;
    const Floats x = Mul(q.x, scale);
    const Floats y = Mul(q.y, scale);
    const Floats z = Mul(q.z, scale);
    const Floats xz = Mul(x, q.z);
    const Floats yw = Mul(y, q.w);
    const Floats rest = Sub(Set(floats, 1), Mul(y, q.y));
    return {{Add(xz, yw), Sub(Mul(y, q.z), Mul(x, q.w)), Sub(rest, Mul(x, q.x)), Zero(floats)},
            {Sub(rest, Mul(z, q.z)), Add(Mul(x, q.y), Mul(z, q.w)), Sub(xz, yw), sign}};
}

// Two normalised shorts in each 32-bit lane.
HWY_INLINE Ints snorm_pair(Floats first, Floats second) {
    // Adding 1.5 * 2^23 rounds a float to an integer in its own low bits. WebAssembly's conversion is much slower.
    const auto rounded = [](Floats value) HWY_ATTR {
        return BitCast(ints, Add(Mul(value, Set(floats, 32767)), Set(floats, 0x1.8p23F)));
    };
    return Or(And(rounded(first), Set(ints, 0xFFFF)), hn::ShiftLeft<16>(rounded(second)));
}

HWY_INLINE void store_floats(const Quats& q, std::uint8_t* to) {
    StoreInterleaved4(q.x, q.y, q.z, q.w, floats, reinterpret_cast<float*>(to));
}

HWY_INLINE void store_shorts(const Quats& q, std::uint8_t* to) {
    StoreInterleaved2(snorm_pair(q.x, q.y), snorm_pair(q.z, q.w), ints, reinterpret_cast<std::int32_t*>(to));
}

HWY_INLINE void store_floats(const Frames& frames, std::uint8_t* to) {
    // Seven floats do not interleave, so each vertex is two runs of four that overlap in the tangent's x.
    const auto& [n, t] = frames;
    auto* vertices = reinterpret_cast<float*>(to);
    scatter_lanes(n.x, n.y, n.z, t.x, [=](std::size_t lane) { return vertices + 7 * lane; });
    scatter_lanes(t.x, t.y, t.z, t.w, [=](std::size_t lane) { return vertices + 7 * lane + 3; });
}

HWY_INLINE void store_shorts(const Frames& frames, std::uint8_t* to) {
    const auto& [n, t] = frames;
    StoreInterleaved4(snorm_pair(n.x, n.y), snorm_pair(n.z, n.w), snorm_pair(t.x, t.y), snorm_pair(t.z, t.w), ints,
                      reinterpret_cast<std::int32_t*>(to));
}

template <Format format, class Values>
HWY_INLINE void store(const Values& values, std::uint8_t* to) {
    if constexpr (format == Format::float32) {
        store_floats(values, to);
    } else {
        store_shorts(values, to);
    }
}

template <Mode mode, Format format>
HWY_NOINLINE HWY_FLATTEN void expand_as(const Expansion& shared, const DigitBatch& batch, std::size_t count,
                                        std::uint8_t* to, std::size_t spare) {
    constexpr std::size_t size = element_size(mode, format);
    // Byte stores could alias the caller's copy, and force a reload in every pass.
    const Expansion expansion = shared;
    Coordinates coordinates;
    warp_digits<mode>(expansion, batch, count, coordinates);
    const auto start = [&](std::size_t i) HWY_ATTR {
        const Ints chart = Load(ints, &batch.chart[i]);
        return mode == Mode::frames ? start_frames(coordinates.point(i), chart)
                                    : start_rotations(expansion, coordinates.point(i), chart);
    };
    const auto finish = [](const Pending& pending, std::uint8_t* target) HWY_ATTR {
        if constexpr (mode == Mode::frames) {
            store<format>(finish_frames(pending), target);
        } else {
            store<format>(finish_rotations(pending), target);
        }
    };

    // Each vector is started before the last is finished, which hides the wait for its division.
    Pending pending = start(0);
    std::size_t done = 0;
    for (; done + Lanes(floats) < count; done += Lanes(floats)) {
        const Pending next = start(done + Lanes(floats));
        // Wide stores that straddle cache lines outrun the processor's own prefetching.
        for (std::size_t line = 0; line < size * Lanes(floats); line += cache_line_size)
            hwy::Prefetch(to + done * size + prefetch_distance + line);
        finish(pending, to + done * size);
        pending = next;
    }

    // The last vector goes through a buffer if the destination has no room for all its lanes.
    HWY_ALIGN std::array<std::uint8_t, size * max_lanes> spill;
    const bool whole = done + Lanes(floats) <= count + spare;
    finish(pending, whole ? to + done * size : spill.data());
    if (!whole) std::memcpy(to + done * size, spill.data(), (count - done) * size);
}

}  // namespace

void expand_kernel(const Expansion& expansion, const DigitBatch& batch, std::size_t count, std::uint8_t* to,
                   std::size_t spare) {
    const bool as_frames = expansion.mode == Mode::frames;
    const bool as_floats = expansion.format == Format::float32;
    if (as_frames && as_floats) {
        expand_as<Mode::frames, Format::float32>(expansion, batch, count, to, spare);
    } else if (as_frames) {
        expand_as<Mode::frames, Format::snorm16>(expansion, batch, count, to, spare);
    } else if (as_floats) {
        expand_as<Mode::rotations, Format::float32>(expansion, batch, count, to, spare);
    } else {
        expand_as<Mode::rotations, Format::snorm16>(expansion, batch, count, to, spare);
    }
}

}  // namespace cubewarp::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace cubewarp {

Expansion::Expansion(const Grid& grid, Mode output_mode, Format output_format)
    : mode(output_mode),
      format(output_format),
      charts(grid.charts),
      has_reference(!grid.reference.is_identity()),
      half_resolution(0.5F * static_cast<float>(grid.resolution)),
      reference{0, 0, 0, 1} {
    assert(has_digits(mode));
    const double step = 2.0 / grid.resolution;
    cubic = static_cast<float>(warp_weight * step * step * step);
    linear = static_cast<float>((1 - warp_weight) * step);
    for (std::size_t axis = 0; axis < 3; ++axis) half_origin[axis] = 0.5F * static_cast<float>(grid.origin[axis]);
    if (!has_reference) return;

    // As scalar::cube_point, which is too slow for a clip of short tracks.
    const double reference_step = 2.0 / grid.reference.resolution;
    const float sign = grid.reference.chart >= chart_sign ? -1 : 1;
    const unsigned face = grid.reference.chart % chart_sign;
    reference[3] = sign;
    for (std::size_t axis = 0; axis < 3; ++axis) {
        reference[axis] = sign;
        reference[face == axis + 1 ? 3 : axis] =
            sign * static_cast<float>(scalar::warp(reference_step * grid.reference.steps[axis]));
    }
}

HWY_EXPORT(expand_kernel);

void expand(const Expansion& expansion, const DigitBatch& batch, std::size_t count, std::uint8_t* destination,
            std::size_t spare) {
    assert(count >= 1 && count <= DigitBatch::capacity);
    assert(reinterpret_cast<std::uintptr_t>(destination) % 4 == 0);
    HWY_DYNAMIC_DISPATCH(expand_kernel)(expansion, batch, count, destination, spare);
}

}  // namespace cubewarp
#endif
