// Seeded inputs for property tests and benchmarks.
#pragma once

#include <cmath>
#include <cstdint>
#include <random>
#include <vector>

#include "decoder/math/affine.hpp"
#include "decoder/math/angles.hpp"

namespace cubewarp::test {

inline Vec4 turn(const Vec3& axis, double degrees) {
    const double half = degrees / (2 * degrees_per_radian);
    const double scale = std::sin(half) / std::sqrt(dot(axis, axis));
    return {axis[0] * scale, axis[1] * scale, axis[2] * scale, std::cos(half)};
}

class Random {
  public:
    explicit Random(std::uint64_t seed) : engine_(seed) {}

    std::uint64_t below(std::uint64_t limit) { return engine_() % limit; }
    double between(double low, double high) { return std::uniform_real_distribution(low, high)(engine_); }
    double normal() { return normal_(engine_); }
    Vec3 direction() { return {normal(), normal(), normal()}; }
    Vec3 offset(double distance) {
        const Vec3 v = direction();
        return scaled(v, distance / length(v));
    }
    Vec4 rotation() { return scalar::normalise({normal(), normal(), normal(), normal()}); }

    std::vector<Quat> rotations(std::size_t count) {
        std::vector<Quat> keys(count);
        for (Quat& key : keys) key = narrow(rotation());
        return keys;
    }

    // A smooth track with continuous signs, which turns about `degrees_per_key` at each key.
    std::vector<Quat> motion(std::size_t count, double degrees_per_key) {
        std::vector<Quat> keys(count);
        Vec4 q = rotation();
        Vec3 spin = direction();
        for (Quat& key : keys) {
            key = narrow(q);
            for (double& part : spin) part = 0.95 * part + 0.3 * normal();
            q = scalar::normalise(scalar::multiply(q, turn(spin, degrees_per_key * std::sqrt(dot(spin, spin) / 3))));
        }
        return keys;
    }

    std::vector<std::uint8_t> bytes(std::size_t count) {
        std::vector<std::uint8_t> values(count);
        for (std::uint8_t& value : values) value = static_cast<std::uint8_t>(engine_());
        return values;
    }

    // Any valid grid, from a single point to lopsided windows of 48 bits.
    Grid grid() {
        for (;;) {
            Grid grid;
            grid.resolution = 1 + static_cast<std::uint32_t>(below(1U << (1 + below(22))));
            grid.charts = std::array{1U, 4U, 8U}[below(3)];
            for (std::size_t axis = 0; axis < 3; ++axis) {
                grid.levels[axis] = 1 + static_cast<std::uint32_t>(below(1U << below(17)));
                grid.origin[axis] = static_cast<std::int32_t>(between(-2, 2) * grid.resolution);
            }
            if (below(2) == 0) {
                grid.reference = {1000, {}, static_cast<std::uint32_t>(below(8))};
                for (std::int32_t& steps : grid.reference.steps) steps = static_cast<std::int32_t>(between(-500, 500));
            }
            if (is_valid(grid)) return grid;
        }
    }

    Digits digits(const Grid& grid) { return scalar::split_code(grid, below(grid.code_count())); }

  private:
    std::mt19937_64 engine_;
    std::normal_distribution<double> normal_;
};

}  // namespace cubewarp::test
