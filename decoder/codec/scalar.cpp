// Written to be compared with the specification line by line, and not for speed.
#include "decoder/codec/scalar.hpp"

#include <cassert>
#include <cmath>
#include <utility>

namespace cubewarp::scalar {
namespace {

Vec4 on_chart(const Vec3& x, unsigned chart) {
    Vec4 point{warp(x[0]), warp(x[1]), warp(x[2]), 1};
    if (const unsigned face = chart % chart_sign; face != 0) std::swap(point[3], point[face - 1]);
    if (chart >= chart_sign) point = {-point[0], -point[1], -point[2], -point[3]};
    return point;
}

}  // namespace

Vec4 normalise(const Vec4& q) {
    const double length = std::sqrt(q[0] * q[0] + q[1] * q[1] + q[2] * q[2] + q[3] * q[3]);
    return {q[0] / length, q[1] / length, q[2] / length, q[3] / length};
}

std::uint64_t read_code(std::span<const std::uint8_t> codes, unsigned bits, std::size_t index) {
    assert((std::uint64_t{index} + 1) * bits <= 8 * std::uint64_t{codes.size()});
    std::uint64_t code = 0;
    for (unsigned bit = 0; bit < bits; ++bit) {
        const std::uint64_t at = std::uint64_t{index} * bits + bit;
        code |= std::uint64_t{(codes[static_cast<std::size_t>(at / 8)] >> (at % 8)) & 1U} << bit;
    }
    return code;
}

Digits split_code(const Grid& grid, std::uint64_t code) {
    Digits digits;
    for (std::size_t axis = 0; axis < 3; ++axis) {
        digits.axis[axis] = static_cast<std::uint16_t>(code % grid.levels[axis]);
        code /= grid.levels[axis];
    }
    digits.chart = static_cast<std::uint16_t>(code % grid.charts);
    return digits;
}

Vec4 cube_point(const LatticePoint& point) {
    const double step = 2.0 / point.resolution;
    return on_chart({step * point.steps[0], step * point.steps[1], step * point.steps[2]}, point.chart);
}

Vec4 rotation(const Grid& grid, const Digits& digits) {
    Vec3 x;
    for (std::size_t axis = 0; axis < 3; ++axis) {
        x[axis] = (2.0 * digits.axis[axis] + grid.origin[axis]) / grid.resolution;
    }
    return normalise(multiply(cube_point(grid.reference), on_chart(x, digits.chart)));
}

Frame frame(const Grid& grid, const Digits& digits) {
    const auto [x, y, z, w] = rotation(grid, digits);
    return {.normal = {2 * (x * z + y * w), 2 * (y * z - x * w), 1 - 2 * (x * x + y * y)},
            .tangent = {1 - 2 * (y * y + z * z), 2 * (x * y + z * w), 2 * (x * z - y * w)},
            .handedness = digits.chart >= chart_sign ? -1.0 : 1.0};
}

}  // namespace cubewarp::scalar
