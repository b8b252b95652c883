// The search of search.cpp, one key at a time and in double precision. It tries each corner of the key's cell by
// decoding it. The SIMD search is tested against it, and the fitters use it for the few keys that become references.
#include <algorithm>
#include <cmath>
#include <limits>
#include <utility>

#include "decoder/math/angles.hpp"
#include "encoder/codec/search.hpp"

namespace cubewarp::scalar {
namespace {

struct ChartPoint {
    unsigned chart;
    Vec3 x;
};

// The chart on which the rotation is nearest the centre, and its unwarped coordinates there.
ChartPoint project(Vec4 q, std::uint32_t charts) {
    unsigned face = 0;
    if (charts > 1) {
        double largest = std::abs(q[3]);
        for (unsigned k = 0; k < 3; ++k) {
            if (std::abs(q[k]) > largest) {
                largest = std::abs(q[k]);
                face = k + 1;
            }
        }
    }
    if (face != 0) std::swap(q[3], q[face - 1]);
    const double w = std::copysign(std::max(std::abs(q[3]), least_projected_w), q[3]);
    return {face + (charts == 8 && w < 0 ? chart_sign : 0), unwarp({q[0] / w, q[1] / w, q[2] / w})};
}

}  // namespace

Vec3 unwarp(const Vec3& y) {
    // Newton's method from a rational guess. Unlike the cubic formula it needs nothing of the maths library, whose
    // last digits differ between systems.
    Vec3 x;
    for (std::size_t k = 0; k < 3; ++k) x[k] = y[k] / (1 - warp_weight + warp_weight * std::abs(y[k]));
    constexpr int newton_passes = 5;  // Each about doubles the digits that are right.
    for (int pass = 0; pass < newton_passes; ++pass) {
        for (std::size_t k = 0; k < 3; ++k)
            x[k] -= (warp(x[k]) - y[k]) / (3 * warp_weight * x[k] * x[k] + 1 - warp_weight);
    }
    return x;
}

Digits nearest(const Grid& grid, const Vec4& key) {
    const auto [chart, x] = project(multiply(conjugate(cube_point(grid.reference)), key), grid.charts);
    Digits best;
    double best_degrees = std::numeric_limits<double>::infinity();
    for (unsigned corner = 0; corner < 8; ++corner) {
        Digits digits{.chart = static_cast<std::uint16_t>(chart)};
        for (std::size_t axis = 0; axis < 3; ++axis) {
            const double below = std::floor((x[axis] * grid.resolution - grid.origin[axis]) / 2);
            const double digit = std::clamp(below + ((corner >> axis) & 1), 0.0, grid.levels[axis] - 1.0);
            digits.axis[axis] = static_cast<std::uint16_t>(digit);
        }
        const double degrees = rotation_degrees(rotation(grid, digits), key);
        if (degrees < best_degrees) {
            best = digits;
            best_degrees = degrees;
        }
    }
    return best;
}

LatticePoint nearest_point(const Vec4& key, std::uint32_t resolution) {
    const auto [chart, x] = project(key, 8);
    // One cell of the lattice, seen from the key's own face.
    Grid cell{resolution, {}, {2, 2, 2}, 8, {}};
    for (std::size_t axis = 0; axis < 3; ++axis) {
        cell.origin[axis] = 2 * static_cast<std::int32_t>(std::floor(x[axis] * resolution / 2));
    }
    const Digits corner = nearest(cell, key);
    LatticePoint point{resolution, {}, chart};
    for (std::size_t axis = 0; axis < 3; ++axis) point.steps[axis] = cell.origin[axis] / 2 + corner.axis[axis];
    return point;
}

}  // namespace cubewarp::scalar
