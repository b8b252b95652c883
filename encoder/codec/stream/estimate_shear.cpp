// A least-squares fit. It takes the residuals that the cubic filter would leave on the exact keys, sorts the axes by
// how large those are, and regresses the second axis on the first and the third on both.
#include "encoder/codec/stream/estimate_shear.hpp"

#include <algorithm>
#include <cassert>
#include <cmath>

#include "encoder/codec/stream/write_residuals.hpp"
#include "encoder/codec/stream/write_span.hpp"

namespace cubewarp::stream {
namespace {

// The moments start from this on their diagonal, so that an axis that never moves divides nothing by zero.
constexpr double least_moment = 1e-3;
// In squared steps. A residual much under this will round to zero whatever the shear, and so counts for little.
constexpr double negligible_square = 2;

// About what a residual of this many steps will cost.
float likely_bits(double steps) {
    constexpr double rounding = 0.4;    // Under a half, since the fitter takes the smaller residual where it can.
    constexpr double most_steps = 1e9;  // It must fit an integer, and a translation can be any number of steps long.
    return rough_bits(static_cast<std::int32_t>(std::min(most_steps, std::abs(steps) + rounding)));
}

std::int8_t to_eighths(double share) {
    return static_cast<std::int8_t>(std::clamp(std::floor(8 * share + 0.5), -8.0, 7.0));
}

}  // namespace

Shear estimate_shear(std::span<const CurveTarget> targets, double step_x, Schedules& schedules) {
    assert(!targets.empty() && targets.size() <= max_coded_keys);
    // Bits grow with a residual's logarithm, so the moments weigh every sizeable residual alike.
    std::array<Vec3, max_coded_keys> residuals;
    std::array<Vec3, 3> moments{{{least_moment, 0, 0}, {0, least_moment, 0}, {0, 0, least_moment}}};
    std::size_t count = 0;
    for (const Prediction& prediction : schedules.of(Filter::cubic, targets.size())) {
        Vec3& residual = residuals[count++];
        for (std::size_t axis = 0; axis < 3; ++axis) {
            // The last key has no taps. It is predicted by the first.
            double guess = prediction.key + 1U == targets.size() ? targets[0].x[axis] * (1 << weight_bits) : 0;
            for (std::size_t tap = 0; tap < 4; ++tap)
                guess += prediction.weights[tap] * targets[prediction.taps[tap]].x[axis];
            residual[axis] = (targets[prediction.key].x[axis] - guess / (1 << weight_bits)) / step_x;
        }
        const double weight = 1 / (dot(residual, residual) + negligible_square);
        for (std::size_t a = 0; a < 3; ++a) {
            for (std::size_t b = 0; b < 3; ++b) moments[a][b] += weight * residual[a] * residual[b];
        }
    }

    const auto is_descending = [&](const std::array<std::uint8_t, 3>& order) {
        return std::ranges::is_sorted(order, std::greater(), [&](std::size_t axis) { return moments[axis][axis]; });
    };
    const std::span orders(Shear::orders);
    const auto order = std::ranges::find_if(orders, is_descending);
    const auto [a, b, c] = *order;
    const double determinant = moments[a][a] * moments[b][b] - moments[a][b] * moments[a][b];
    Shear shear{static_cast<std::uint8_t>(order - orders.begin()), {}};
    shear.eighths[0] = to_eighths(moments[a][b] / moments[a][a]);
    shear.eighths[2] = to_eighths((moments[a][a] * moments[b][c] - moments[a][b] * moments[a][c]) / determinant);
    shear.eighths[1] = to_eighths((moments[a][c] - shear.eighths[2] / 8.0 * moments[a][b]) / moments[a][a]);

    float saved_bits = -static_cast<float>(shear_bits);
    for (const Vec3& r : std::span(residuals).first(count)) {
        saved_bits += likely_bits(r[b]) - likely_bits(r[b] - shear.eighths[0] * r[a] / 8);
        saved_bits += likely_bits(r[c]) - likely_bits(r[c] - (shear.eighths[1] * r[a] + shear.eighths[2] * r[b]) / 8);
    }
    return saved_bits > 0 ? shear : Shear{shear.order, {}};
}

}  // namespace cubewarp::stream
