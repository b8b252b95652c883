// Affine transforms in double precision: a scene far from the origin leaves a float no digits for the error.
#pragma once

#include <array>
#include <cmath>
#include <cstddef>

#include "decoder/math/angles.hpp"

namespace cubewarp {

inline double length(const Vec3& v) {
    return std::sqrt(dot(v, v));
}

constexpr Vec3 minus(const Vec3& a, const Vec3& b) {
    return {a[0] - b[0], a[1] - b[1], a[2] - b[2]};
}

constexpr Vec3 scaled(const Vec3& v, double factor) {
    return {v[0] * factor, v[1] * factor, v[2] * factor};
}

constexpr void add_scaled(Vec3& sum, const Vec3& v, double factor) {
    for (std::size_t k = 0; k < 3; ++k) sum[k] += v[k] * factor;
}

// The top three rows of a 4 by 4 matrix. The last column is the translation.
struct Affine {
    std::array<Vec4, 3> rows{{{1, 0, 0, 0}, {0, 1, 0, 0}, {0, 0, 1, 0}}};

    // The rotation may have any length but zero.
    static constexpr Affine from(const Vec3& translation, const Vec4& rotation, const Vec3& scale) {
        const auto [x, y, z, w] = rotation;
        const double s = 2 / dot(rotation, rotation);
        const auto row = [&](std::size_t k, double a, double b, double c) {
            return Vec4{a * scale[0], b * scale[1], c * scale[2], translation[k]};
        };
        return {{row(0, 1 - s * (y * y + z * z), s * (x * y - z * w), s * (x * z + y * w)),
                 row(1, s * (x * y + z * w), 1 - s * (x * x + z * z), s * (y * z - x * w)),
                 row(2, s * (x * z - y * w), s * (y * z + x * w), 1 - s * (x * x + y * y))}};
    }

    // From glTF's column-major 4 by 4.
    template <class Matrix>
    static Affine from_columns(const Matrix& matrix) {
        Affine affine;
        for (std::size_t row = 0; row < 3; ++row) {
            for (std::size_t column = 0; column < 4; ++column) affine.rows[row][column] = matrix[4 * column + row];
        }
        return affine;
    }

    constexpr Vec3 column(std::size_t k) const { return {rows[0][k], rows[1][k], rows[2][k]}; }
    constexpr Vec3 origin() const { return column(3); }

    constexpr Vec3 operator*(const Vec3& p) const {
        const auto row = [&](const Vec4& r) { return r[0] * p[0] + r[1] * p[1] + r[2] * p[2] + r[3]; };
        return {row(rows[0]), row(rows[1]), row(rows[2])};
    }

    constexpr Affine operator*(const Affine& b) const {
        const auto row = [&](const Vec4& r) {
            const auto at = [&](std::size_t k) {
                return r[0] * b.rows[0][k] + r[1] * b.rows[1][k] + r[2] * b.rows[2][k];
            };
            return Vec4{at(0), at(1), at(2), at(3) + r[3]};
        };
        return {{row(rows[0]), row(rows[1]), row(rows[2])}};
    }

    constexpr Affine operator-(const Affine& b) const {
        const auto row = [](const Vec4& r, const Vec4& s) {
            return Vec4{r[0] - s[0], r[1] - s[1], r[2] - s[2], r[3] - s[3]};
        };
        return {{row(rows[0], b.rows[0]), row(rows[1], b.rows[1]), row(rows[2], b.rows[2])}};
    }

    // Not finite if the transform flattens space.
    constexpr Affine inverse() const {
        const double determinant = dot(cross(column(0), column(1)), column(2));
        Affine result;
        for (std::size_t k = 0; k < 3; ++k) {
            const Vec3 row = scaled(cross(column((k + 1) % 3), column((k + 2) % 3)), 1 / determinant);
            result.rows[k] = {row[0], row[1], row[2], -dot(row, origin())};
        }
        return result;
    }

    // No vector grows by more than this. It is the Frobenius norm, and so the square root of 3 for the identity.
    double stretch() const {
        return std::sqrt(dot(column(0), column(0)) + dot(column(1), column(1)) + dot(column(2), column(2)));
    }
};

}  // namespace cubewarp
