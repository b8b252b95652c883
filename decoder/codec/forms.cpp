// Rotations as quaternions, as the first two columns of their matrix, or as the whole matrix. Every conversion passes
// through a unit quaternion. The value of a Form is the number of floats that it takes.
#include "decoder/codec/forms.hpp"

#include <algorithm>
#include <cmath>

namespace cubewarp {
namespace {

using scalar::Vec3;
using scalar::Vec4;

// An axis or a quaternion that is shorter than this is taken for a zero with rounding noise in it.
constexpr double shortest_axis = 1e-6;
// Two unit axes with a smaller sine between them are taken to be parallel: a float's rounding would steer the third.
constexpr double least_axes_sine = 1e-4;

double dot3(const Vec3& a, const Vec3& b) {
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
}

Vec3 cross3(const Vec3& a, const Vec3& b) {
    return {a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]};
}

// Returns false, and leaves nothing of use, if the vector is too short or not finite.
bool make_unit(Vec3& v, double shortest) {
    const double size = std::sqrt(dot3(v, v));
    for (double& part : v) part /= size;
    return size > shortest && std::isfinite(size);
}

template <class Number>
void write_form(Form form, const std::array<Number, 4>& q, float* to) {
    const auto [x, y, z, w] = q;
    const std::array<Number, 9> columns{1 - 2 * (y * y + z * z), 2 * (x * y + z * w),     2 * (x * z - y * w),  //
                                        2 * (x * y - z * w),     1 - 2 * (x * x + z * z), 2 * (y * z + x * w),  //
                                        2 * (x * z + y * w),     2 * (y * z - x * w),     1 - 2 * (x * x + y * y)};
    for (std::size_t k = 0; k < static_cast<std::size_t>(form); ++k)
        to[k] = static_cast<float>(form == Form::quaternion ? q[k] : columns[k]);
}

}  // namespace

std::optional<Vec4> rotation_from_axes(Vec3 x, Vec3 y) {
    if (!make_unit(x, shortest_axis) || !make_unit(y, shortest_axis)) return std::nullopt;
    Vec3 z = cross3(x, y);
    if (!make_unit(z, least_axes_sine)) return std::nullopt;
    y = cross3(z, x);
    // Each row is the quaternion times one of its components. The largest loses the fewest digits.
    const std::array<Vec4, 4> rows{{{1 + x[0] - y[1] - z[2], x[1] + y[0], x[2] + z[0], y[2] - z[1]},
                                    {x[1] + y[0], 1 - x[0] + y[1] - z[2], y[2] + z[1], z[0] - x[2]},
                                    {x[2] + z[0], y[2] + z[1], 1 - x[0] - y[1] + z[2], x[1] - y[0]},
                                    {y[2] - z[1], z[0] - x[2], x[1] - y[0], 1 + x[0] + y[1] + z[2]}}};
    std::size_t best = 3;
    for (std::size_t k = 0; k < 3; ++k) {
        if (rows[k][k] > rows[best][best]) best = k;
    }
    return scalar::normalise(rows[best]);
}

std::optional<Vec4> read_form(Form form, const double* values) {
    const Vec3 x{values[0], values[1], values[2]};
    if (form == Form::quaternion) {
        const double size = std::sqrt(dot3(x, x) + values[3] * values[3]);
        if (!(size > shortest_axis) || !std::isfinite(size)) return std::nullopt;
        return scalar::normalise({x[0], x[1], x[2], values[3]});
    }
    const Vec3 y{values[3], values[4], values[5]};
    if (form == Form::matrix && !(dot3(cross3(x, y), {values[6], values[7], values[8]}) > 0)) return std::nullopt;
    return rotation_from_axes(x, y);
}

Status decode_rotations_as(std::span<const std::uint8_t> payload, Form form, std::span<float> destination) noexcept {
    PayloadInfo info;
    if (const Status status = inspect_payload(payload, info); status != Status::ok) return status;
    if (info.mode != Mode::rotations || info.format != Format::float32 ||
        info.decoded_size != info.count * sizeof(Quat))
        return Status::unsupported;
    const auto size = static_cast<std::size_t>(form);
    if (destination.size() != info.count * size) return Status::wrong_size;
    const Status status =
        decode_payload(payload, {reinterpret_cast<std::uint8_t*>(destination.data()), info.decoded_size});
    if (status != Status::ok || form == Form::quaternion) return status;

    // From the last down, no write reaches a quaternion that has yet to be read.
    for (std::size_t i = info.count; i-- > 0;) {
        const float* q = &destination[4 * i];
        write_form(form, Quat{q[0], q[1], q[2], q[3]}, &destination[size * i]);
    }
    return status;
}

std::size_t convert_rotations(std::span<const float> source, Form from, std::span<float> destination,
                              Form to) noexcept {
    const auto from_size = static_cast<std::size_t>(from);
    const auto to_size = static_cast<std::size_t>(to);
    const std::size_t count = std::min(source.size() / from_size, destination.size() / to_size);
    for (std::size_t i = 0; i < count; ++i) {
        std::array<double, 9> values{};
        std::copy_n(&source[i * from_size], from_size, values.begin());
        const std::optional<Vec4> q = read_form(from, values.data());
        if (!q) return i;
        write_form(to, *q, &destination[i * to_size]);
    }
    return count;
}

}  // namespace cubewarp
