// The codec as the specification states it, one value at a time and in double precision.
// The SIMD kernels are tested against these functions.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>

#include "decoder/codec/grid.hpp"

namespace cubewarp::scalar {

using Vec3 = std::array<double, 3>;
using Vec4 = std::array<double, 4>;

struct Frame {
    Vec3 normal;
    Vec3 tangent;
    double handedness;
};

// From a grid's evenly spaced x to a coordinate on the cube. It keeps -1, 0 and 1 where they are.
constexpr double warp(double x) {
    return warp_weight * x * x * x + (1 - warp_weight) * x;
}

// The Hamilton product.
constexpr Vec4 multiply(const Vec4& a, const Vec4& b) {
    return {a[3] * b[0] + a[0] * b[3] + a[1] * b[2] - a[2] * b[1],  //
            a[3] * b[1] - a[0] * b[2] + a[1] * b[3] + a[2] * b[0],  //
            a[3] * b[2] + a[0] * b[1] - a[1] * b[0] + a[2] * b[3],  //
            a[3] * b[3] - a[0] * b[0] - a[1] * b[1] - a[2] * b[2]};
}

Vec4 normalise(const Vec4& q);

// Code `index` of a little-endian string of `bits`-wide codes, which must hold it.
std::uint64_t read_code(std::span<const std::uint8_t> codes, unsigned bits, std::size_t index);

// A code beyond the grid's last wraps round, so that any bytes decode to rotations.
Digits split_code(const Grid& grid, std::uint64_t code);

// The point on the warped cube, not yet of unit length.
Vec4 cube_point(const LatticePoint& point);

Vec4 rotation(const Grid& grid, const Digits& digits);
Frame frame(const Grid& grid, const Digits& digits);

}  // namespace cubewarp::scalar
