// How a budget tells a coder what each error of a key would cost the poses, so that the coder can choose between them.
#pragma once

#include <array>
#include <cstddef>
#include <functional>

namespace cubewarp {

// Errors are priced this many at a time, with an array for each component, which suits SIMD.
constexpr std::size_t priced_errors = 16;
using KeyErrors = std::array<std::array<float, priced_errors>, 3>;
using Prices = std::array<float, priced_errors>;  // In bits.

// A rotation's error is a small turn in its parent's space, in radians.
using KeyPricer = std::function<Prices(std::size_t key, const KeyErrors& errors)>;

// By its rows.
using ErrorMap = std::array<std::array<float, 3>, 3>;

inline KeyErrors mapped(const ErrorMap& map, const KeyErrors& errors) {
    KeyErrors result;
    for (std::size_t k = 0; k < 3; ++k) {
        for (std::size_t i = 0; i < priced_errors; ++i)
            result[k][i] = map[k][0] * errors[0][i] + map[k][1] * errors[1][i] + map[k][2] * errors[2][i];
    }
    return result;
}

struct Steering {
    KeyPricer price;
    double room = 1;  // A key may stray this many times its bound, where that is cheap. It is at least 1.
};

}  // namespace cubewarp
