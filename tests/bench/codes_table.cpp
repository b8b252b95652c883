// The largest error of four kinds of code on uniform rotations. Each gets the same help: mixed-radix packing, cells
// that fill its cube, and the best of the eight codes around a point.
#include <algorithm>
#include <cstdio>

#include "encoder/codec/search.hpp"
#include "tests/bench/rows.hpp"
#include "tests/support/random.hpp"

namespace cubewarp::bench {
namespace {

// Between a unit quaternion whose w is positive, and a point in a cube. With four charts, w is the largest component.
struct Mapping {
    unsigned charts;
    Vec3 (*to_cube)(const Vec4& q);
    Vec4 (*from_cube)(const Vec3& x);
};

constexpr double quarter_pi = std::numbers::pi / 4;

Vec3 each_of(const Vec3& v, double (*function)(double)) {
    return {function(v[0]), function(v[1]), function(v[2])};
}

Vec3 over(const Vec4& q, double divisor) {
    return {q[0] / divisor, q[1] / divisor, q[2] / divisor};
}

Vec4 with_w(const Vec3& v, double w) {
    return {v[0], v[1], v[2], w};
}

const std::array<Mapping, 4> mappings{{
    {4, [](const Vec4& q) { return scalar::unwarp(over(q, q[3])); },
     [](const Vec3& x) { return with_w(each_of(x, scalar::warp), 1); }},
    {4, [](const Vec4& q) { return over(q, std::sqrt(0.5)); },
     [](const Vec3& x) { return with_w(x, std::sqrt(std::max(0.0, 2 - dot(x, x)))); }},
    {4, [](const Vec4& q) { return each_of(over(q, q[3]), [](double y) { return std::atan(y) / quarter_pi; }); },
     [](const Vec3& x) { return with_w(each_of(x, [](double v) { return std::tan(quarter_pi * v); }), 1); }},
    {1, [](const Vec4& q) { return over(q, 2 * quarter_pi * std::sqrt(1 - q[3] * q[3]) / std::acos(q[3])); },
     [](const Vec3& x) {
         const double size = std::max(1e-12, std::sqrt(dot(x, x)));
         return with_w(x, size / std::tan(2 * quarter_pi * size));
     }},
}};

double largest_code_error(const Mapping& mapping, unsigned bits) {
    const double levels = std::floor(std::cbrt(std::exp2(bits) / mapping.charts) + 1e-6);
    test::Random random(7);
    double largest = 0;
    for (int i = 0; i < 500'000; ++i) {
        Vec4 q = random.rotation();
        if (mapping.charts == 4)
            std::swap(q[3], *std::ranges::max_element(q, {}, [](double part) { return std::abs(part); }));
        if (q[3] < 0) q = negate(q);
        const Vec3 x = mapping.to_cube(q);
        double nearest = 180;
        for (unsigned corner = 0; corner < 8; ++corner) {
            Vec3 point{};
            for (unsigned k = 0; k < 3; ++k) {
                const double digit =
                    std::clamp(std::floor(((x[k] + 1) * levels - 1) / 2) + ((corner >> k) & 1), 0.0, levels - 1);
                point[k] = (2 * digit + 1) / levels - 1;
            }
            nearest = std::min(nearest, rotation_degrees(q, mapping.from_cube(point)));
        }
        largest = std::max(largest, nearest);
    }
    return largest;
}

const TableRegistration codes_table("codes", [] {
    std::puts("| Bits | Lower bound | Cube warp | Smallest three | Tangent warp | Exponential map |");
    for (unsigned bits = 16; bits <= 48; bits += 8) {
        const double bound = 152.5 * std::exp2(-static_cast<double>(bits) / 3);
        std::printf("| %u | %.3g |", bits, bound);
        for (const Mapping& mapping : mappings) {
            const double error = largest_code_error(mapping, bits);
            std::printf(" %.3g (+%.1f) |", error, 3 * std::log2(error / bound));
        }
        std::puts("");
    }
});

}  // namespace
}  // namespace cubewarp::bench
