// Eight frames at a time. The loops have a fixed length, so compilers turn them into SIMD, and the order of every sum
// is spelt out, so each processor gets the same floats.
#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <functional>

namespace cubewarp::skin {

constexpr std::size_t lane_count = 8;

struct alignas(16) Lanes : std::array<float, lane_count> {};

template <class Operation>
[[gnu::always_inline]] inline Lanes each_lane(const Lanes& a, const Lanes& b, Operation operation) {
    Lanes result;
    for (std::size_t i = 0; i < lane_count; ++i) result[i] = operation(a[i], b[i]);
    return result;
}

[[gnu::always_inline]] inline Lanes all(float x) {
    return {{x, x, x, x, x, x, x, x}};
}

inline Lanes operator+(const Lanes& a, const Lanes& b) {
    return each_lane(a, b, std::plus());
}

inline Lanes operator-(const Lanes& a, const Lanes& b) {
    return each_lane(a, b, std::minus());
}

inline Lanes operator*(const Lanes& a, const Lanes& b) {
    return each_lane(a, b, std::multiplies());
}

inline Lanes operator*(const Lanes& a, float factor) {
    return a * all(factor);
}

inline Lanes larger(const Lanes& a, const Lanes& b) {
    return each_lane(a, b, [](float x, float y) { return x > y ? x : y; });
}

inline Lanes within(const Lanes& a, float low, float high) {
    return each_lane(larger(a, all(low)), all(high), [](float x, float y) { return x < y ? x : y; });
}

inline Lanes root(const Lanes& a) {
    return each_lane(a, a, [](float x, float) { return std::sqrt(x); });
}

inline double total(const Lanes& a) {
    double sum = 0;
    for (const float x : a) sum += x;
    return sum;
}

// A vector in each frame.
struct Triple : std::array<Lanes, 3> {
    std::array<double, 3> lane(std::size_t i) const { return {(*this)[0][i], (*this)[1][i], (*this)[2][i]}; }

    template <class Vector>
    void set_lane(std::size_t i, const Vector& v) {
        for (std::size_t k = 0; k < 3; ++k) (*this)[k][i] = static_cast<float>(v[k]);
    }
};

[[gnu::always_inline]] inline Triple operator+(const Triple& a, const Triple& b) {
    return {{a[0] + b[0], a[1] + b[1], a[2] + b[2]}};
}

[[gnu::always_inline]] inline Triple operator-(const Triple& a, const Triple& b) {
    return {{a[0] - b[0], a[1] - b[1], a[2] - b[2]}};
}

template <class Factor>
[[gnu::always_inline]] inline Triple operator*(const Triple& a, const Factor& factor) {
    return {{a[0] * factor, a[1] * factor, a[2] * factor}};
}

[[gnu::always_inline]] inline Lanes inner(const Triple& a, const Triple& b) {
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
}

// A 3 by 3 matrix in each frame.
struct Columns : std::array<Triple, 3> {
    [[gnu::always_inline]] Triple times(const std::array<float, 3>& v) const {
        return (*this)[0] * v[0] + (*this)[1] * v[1] + (*this)[2] * v[2];
    }
};

}  // namespace cubewarp::skin
