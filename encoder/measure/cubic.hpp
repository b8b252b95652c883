// The largest error along a CUBICSPLINE segment. A curve that passes near zero magnifies its keys' error over a
// span too short for even samples to find, so the search closes in on it.
#pragma once

#include <algorithm>
#include <cmath>
#include <utility>

#include "decoder/math/angles.hpp"

namespace cubewarp {

// Equal values have no error, even ones that are no rotation.
inline double degrees_between(const Vec4& a, const Vec4& b) {
    const auto same = [](double x, double y) { return x == y || (std::isnan(x) && std::isnan(y)); };
    return std::ranges::equal(a, b, same) ? 0 : rotation_degrees(a, b);
}

// Each curve gives its value, not normalised, at a fraction of the segment. Returns the degrees and the fraction.
template <class Source, class Result>
std::pair<double, double> largest_cubic_error(Source source, Result result) {
    // The error has few peaks in a segment, so even samples find the highest, and halving closes in on it.
    constexpr int samples = 16;
    constexpr int halvings = 12;
    const auto error = [&](double t) {
        const double degrees = degrees_between(source(t), result(t));
        return std::isnan(degrees) ? 180 : degrees;
    };
    const auto shortness = [&](double t) { return -dot(source(t), source(t)); };

    const auto peak = [](const auto& height) {
        std::pair best{height(0.0), 0.0};
        for (int i = 1; i <= samples; ++i) best = std::max(best, {height(1.0 * i / samples), 1.0 * i / samples});
        double step = 0.5 / samples;
        for (int pass = 0; pass < halvings; ++pass, step /= 2) {
            for (const double t : {std::max(0.0, best.second - step), std::min(1.0, best.second + step)}) {
                best = std::max(best, {height(t), t});
            }
        }
        return best;
    };
    const double nearest_zero = peak(shortness).second;
    return std::max(peak(error), {error(nearest_zero), nearest_zero});
}

}  // namespace cubewarp
