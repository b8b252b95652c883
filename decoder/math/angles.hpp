// Quaternion arithmetic for measuring error. It is all in double precision, far finer than any grid.
#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <numbers>

#include "decoder/codec/grid.hpp"
#include "decoder/codec/scalar.hpp"
#include "decoder/math/float3.hpp"

namespace cubewarp {

using scalar::Vec3;
using scalar::Vec4;

constexpr double degrees_per_radian = 180 / std::numbers::pi;

constexpr Vec4 widen(const Quat& q) {
    return {q[0], q[1], q[2], q[3]};
}

constexpr Vec3 to_vec3(const Float3& v) {
    return {v[0], v[1], v[2]};
}

constexpr Quat narrow(const Vec4& q) {
    return {static_cast<float>(q[0]), static_cast<float>(q[1]), static_cast<float>(q[2]), static_cast<float>(q[3])};
}

constexpr Vec4 conjugate(const Vec4& q) {
    return {-q[0], -q[1], -q[2], q[3]};
}

template <class T>
constexpr std::array<T, 4> negate(const std::array<T, 4>& q) {
    return {-q[0], -q[1], -q[2], -q[3]};
}

template <class T, std::size_t N>
constexpr double dot(const std::array<T, N>& a, const std::array<T, N>& b) {
    static_assert(N == 3 || N == 4);
    const auto term = [&](std::size_t k) { return static_cast<double>(a[k]) * b[k]; };
    return N == 3 ? term(0) + term(1) + term(2) : term(0) + term(1) + term(2) + term(N - 1);
}

constexpr Vec3 cross(const Vec3& a, const Vec3& b) {
    return {a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]};
}

constexpr bool is_identity(const Quat& q) {
    return q[0] == 0 && q[1] == 0 && q[2] == 0;
}

// atan2(sqrt(sine_squared), cosine) in degrees. Errors are nearly always small angles, and worth a short cut.
inline double arc_degrees(double sine_squared, double cosine) {
    const double sine = std::sqrt(sine_squared);
    // Below this tangent, three terms of the series for atan are right to twelve digits.
    constexpr double small_tangent = 0.01;
    if (sine >= small_tangent * cosine) return degrees_per_radian * std::atan2(sine, cosine);
    const double tangent = sine / cosine;
    return degrees_per_radian * tangent * (1 - tangent * tangent * (1.0 / 3 - tangent * tangent / 5));
}

// The angle of the rotation from one orientation to the other. Lengths and signs do not matter.
inline double rotation_degrees(const Vec4& a, const Vec4& b) {
    const Vec4 turn = scalar::multiply(conjugate(a), b);
    return 2 * arc_degrees(turn[0] * turn[0] + turn[1] * turn[1] + turn[2] * turn[2], std::abs(turn[3]));
}

inline double vector_degrees(const Vec3& a, const Vec3& b) {
    const Vec3 axis = cross(a, b);
    return arc_degrees(dot(axis, axis), dot(a, b));
}

// The search reports a rotation's error as the squared sine of half its angle, which needs no trigonometry.
inline float miss_of(double degrees) {
    const double sine = std::sin(std::min(degrees, 180.0) / (2 * degrees_per_radian));
    return static_cast<float>(sine * sine);
}

// How far any conforming decoder's rotation can lie from the exact one. Four components, each off by the
// tolerance, move a unit quaternion by twice that and its rotation by twice that again.
constexpr double decoder_slack_degrees(Format format) {
    const double component = float_tolerance + (format == Format::snorm16 ? 0.5 / 32767 : 0);
    return 4 * component * degrees_per_radian;
}

}  // namespace cubewarp
