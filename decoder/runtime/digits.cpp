#include "decoder/runtime/digits.hpp"

#include <bit>
#include <cassert>
#include <cmath>
#include <numeric>
#include <optional>

#include "decoder/codec/scalar.hpp"
#include "decoder/codec/step.hpp"
#include "decoder/math/angles.hpp"

namespace cubewarp::runtime {
namespace {

// Components without a lattice are rounded to this many bits after the point. That turns a key by 0.0002 degrees at
// most, which leaves most of the sampler's tolerance to its slerp.
constexpr int component_bits = 19;

// To the nearest, as std::lround() but without its call. The value must fit.
std::int32_t nearest_int(double value) {
    return static_cast<std::int32_t>(value + std::copysign(0.5, value));
}

// Writes values as multiples of one step, and returns that. Whatever coded them left them on a lattice, and its step is
// their greatest common divisor. If that is finer than `bits` below the largest, they are rounded to that instead.
float to_multiples(std::span<const float> values, float largest, int bits, std::span<std::int32_t> multiples) {
    constexpr int float_bits = 24;
    constexpr int least_exponent = -100;  // It keeps a step from being subnormal.
    assert(bits < digit_bits && values.size() == multiples.size());
    int exponent = 0;
    std::frexp(largest, &exponent);
    const double unit = std::ldexp(1.0, std::max(exponent, least_exponent) - float_bits);
    const std::int32_t finest = 1 << (float_bits - bits);

    std::int32_t divisor = 0;
    for (std::size_t i = 0; i < values.size() && (divisor == 0 || divisor >= finest); ++i) {
        const std::int32_t units = nearest_int(values[i] / unit);
        if (divisor == 0 || units % divisor != 0) divisor = std::gcd(divisor, units);
    }
    const double step = unit * std::max(divisor, finest);
    for (std::size_t i = 0; i < values.size(); ++i)
        multiples[i] = std::clamp(nearest_int(values[i] / step), -max_digit, max_digit);
    return static_cast<float>(step);
}

TrackDigits with_reference(KeyKind kind, std::size_t key_count, float step, const Quat& r) {
    // So small a w changes no rotation, and squares of what is divided by it stay far from overflowing.
    constexpr float least_w = 1e-8F;
    const float w = std::copysign(std::max(std::abs(r[3]), least_w), r[3]);
    return {kind,
            std::vector<std::int32_t>(planes_of(kind) * key_count),
            {std::copysign(step, w), r[0] / w, r[1] / w, r[2] / w}};
}

std::optional<TrackDigits> cube_digits(const DigitRun& run) {
    // A digit d stands for (2d + origin) / resolution. With even origins that is a whole number of double steps.
    const Grid& grid = *run.grid;
    const std::int32_t stride = ((grid.origin[0] | grid.origin[1] | grid.origin[2]) & 1) == 0 ? 2 : 1;
    const std::size_t count = run.digits.size();
    TrackDigits track = with_reference(grid.charts > 1 ? KeyKind::charted : KeyKind::cube, count,
                                       static_cast<float>(stride) / static_cast<float>(grid.resolution),
                                       narrow(scalar::normalise(scalar::cube_point(grid.reference))));
    for (std::size_t key = 0; key < count; ++key) {
        for (std::size_t axis = 0; axis < 3; ++axis) {
            const std::int32_t digit = (2 * run.digits[key].axis[axis] + grid.origin[axis]) >> (stride - 1);
            if (std::abs(digit) > max_digit) return std::nullopt;
            track.digits[axis * count + key] = digit;
        }
        if (track.kind == KeyKind::charted) track.digits[3 * count + key] = run.digits[key].chart;
    }
    return track;
}

Vec4 rotation_key(const Track& track, std::size_t key) {
    const float* q = &track.values[4 * key];
    return {q[0], q[1], q[2], q[3]};
}

// Undoes clips::rotation_at(). A patch may have negated a key, which changes no slerp, or have put it off the lattice.
std::optional<TrackDigits> stereographic_digits(const Track& track) {
    // Near the reference a point moves a quarter as far as its rotation turns, so this is 0.0002 degrees. Decoding to
    // floats moves it by a fifth of that.
    constexpr double most_misfit = 1e-6;
    const std::size_t count = track.times.size();
    const double step = track.lattice->step;
    const Vec4 undo = conjugate(widen(track.lattice->reference));
    TrackDigits found = with_reference(KeyKind::stereographic, count, track.lattice->step, track.lattice->reference);
    for (std::size_t key = 0; key < count; ++key) {
        const Vec4 q = scalar::multiply(undo, rotation_key(track, key));
        const auto fits = [&](double sign) {
            const double stretch = 1 / (1 + sign * q[3]);
            const Vec3 point = scaled({q[0], q[1], q[2]}, sign * stretch / step);
            if (!(dot(point, point) < double{max_digit} * max_digit)) return false;
            Vec3 miss;
            for (std::size_t axis = 0; axis < 3; ++axis) {
                found.digits[axis * count + key] = nearest_int(point[axis]);
                miss[axis] = (point[axis] - found.digits[axis * count + key]) * step;
            }
            return dot(miss, miss) <= (2 * most_misfit * stretch) * (2 * most_misfit * stretch);
        };
        if (!fits(1) && !fits(-1)) return std::nullopt;
    }
    return found;
}

TrackDigits component_digits(const Track& track) {
    // Rounding must not decide which way a half turn goes, so each key takes its side here.
    const std::size_t count = track.times.size();
    std::vector<float> planes(4 * count);
    float largest = 0;
    Vec4 last{};
    for (std::size_t key = 0; key < count; ++key) {
        Vec4 q = rotation_key(track, key);
        if (dot(q, q) == 0) q = {0, 0, 0, 1};
        // Keys of about one length stay as they are, on whatever lattice they have.
        const double length = std::abs(dot(q, q) - 1) < 0.1 ? 1 : std::sqrt(dot(q, q));
        const double scale = (dot(q, last) < 0 ? -1 : 1) / length;
        for (std::size_t k = 0; k < 4; ++k) {
            last[k] = q[k] * scale;
            planes[k * count + key] = static_cast<float>(last[k]);
            largest = std::max(largest, std::abs(planes[k * count + key]));
        }
    }
    TrackDigits found{KeyKind::components, std::vector<std::int32_t>(planes.size())};
    to_multiples(planes, largest, largest < 1 ? component_bits : component_bits + 1, found.digits);
    return found;
}

TrackDigits exact_digits(std::span<const float> column) {
    TrackDigits found{KeyKind::exact, std::vector<std::int32_t>(2 * column.size())};
    for (std::size_t key = 0; key < column.size(); ++key) {
        found.digits[key] = std::bit_cast<std::int32_t>(column[key]) >> 16;
        found.digits[column.size() + key] = std::bit_cast<std::int32_t>(column[key]) & 0xFFFF;
    }
    return found;
}

}  // namespace

TrackDigits rotation_digits(const Track& track) {
    assert(track.path == Path::rotation && track.interpolation != Interpolation::cubic);
    std::optional<TrackDigits> found;
    if (track.digits.grid != nullptr) found = cube_digits(track.digits);
    if (track.lattice != nullptr) found = stereographic_digits(track);
    return found ? std::move(*found) : component_digits(track);
}

TrackDigits scalar_digits(const Track& track, std::size_t component, float largest) {
    const KeyKind kind = track.interpolation == Interpolation::cubic ? KeyKind::cubic : KeyKind::scalar;
    const std::size_t count = track.times.size();
    const std::size_t planes = planes_of(kind);
    TrackDigits found{kind, std::vector<std::int32_t>(planes * count)};
    std::vector<float> column(count);
    for (std::size_t plane = 0; plane < planes; ++plane) {
        for (std::size_t key = 0; key < count; ++key)
            column[key] = track.values[(key * planes + plane) * track.width + component];
        float scale = largest;
        if (kind == KeyKind::cubic && plane != 1) {
            // No sample reads the first in-tangent or the last out-tangent, and exporters leave anything there.
            (plane == 0 ? column.front() : column.back()) = 0;
            scale = std::abs(std::ranges::max(column, {}, [](float x) { return std::abs(x); }));
        }
        found.factors[plane] =
            to_multiples(column, scale, digit_bits - 1, std::span(found.digits).subspan(plane * count, count));
    }
    const auto is_exact = [&](std::int32_t digit, float value) { return length_of(digit, found.factors[0]) == value; };
    return kind == KeyKind::cubic || std::ranges::equal(found.digits, column, is_exact) ? found : exact_digits(column);
}

}  // namespace cubewarp::runtime
