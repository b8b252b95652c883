#include "encoder/codec/stream/estimate_shear.hpp"

#include <algorithm>
#include <cmath>

#include "encoder/codec/stream/write_residuals.hpp"
#include "encoder/codec/stream/write_span.hpp"

namespace cubewarp::stream {
namespace {

std::int8_t to_eighths(double share) {
    return static_cast<std::int8_t>(std::clamp(std::floor(8 * share + 0.5), -8.0, 7.0));
}

}  // namespace

Shear estimate_shear(std::span<const Target> targets, double step_x, Schedules& schedules) {
    // Bits grow with a residual's logarithm, so the moments weigh every sizeable residual alike.
    std::array<Vec3, max_coded_keys> residuals;
    std::array<Vec3, 3> moments{{{1e-3, 0, 0}, {0, 1e-3, 0}, {0, 0, 1e-3}}};
    std::size_t count = 0;
    for (const Prediction& prediction : schedules.of(Filter::cubic, targets.size())) {
        Vec3& residual = residuals[count++];
        for (std::size_t axis = 0; axis < 3; ++axis) {
            double guess = prediction.key + 1U == targets.size() ? targets[0].x[axis] * (1 << weight_bits) : 0;
            for (std::size_t tap = 0; tap < 4; ++tap)
                guess += prediction.weights[tap] * targets[prediction.taps[tap]].x[axis];
            residual[axis] = (targets[prediction.key].x[axis] - guess / (1 << weight_bits)) / step_x;
        }
        const double weight = 1 / (dot(residual, residual) + 2);
        for (std::size_t a = 0; a < 3; ++a) {
            for (std::size_t b = 0; b < 3; ++b) moments[a][b] += weight * residual[a] * residual[b];
        }
    }

    const auto is_descending = [&](const std::array<std::uint8_t, 3>& order) {
        return std::ranges::is_sorted(order, std::greater(), [&](std::size_t axis) { return moments[axis][axis]; });
    };
    const auto* order = std::ranges::find_if(Shear::orders, is_descending);
    const auto [a, b, c] = *order;
    const double determinant = moments[a][a] * moments[b][b] - moments[a][b] * moments[a][b];
    Shear shear{static_cast<std::uint8_t>(order - Shear::orders.begin()), {}};
    shear.eighths[0] = to_eighths(moments[a][b] / moments[a][a]);
    shear.eighths[2] = to_eighths((moments[a][a] * moments[b][c] - moments[a][b] * moments[a][c]) / determinant);
    shear.eighths[1] = to_eighths((moments[a][c] - shear.eighths[2] / 8.0 * moments[a][b]) / moments[a][a]);

    float saved_bits = -static_cast<float>(shear_bits);
    const auto bits = [](double steps) {
        return rough_bits(static_cast<std::int32_t>(std::min(1e9, std::abs(steps) + 0.4)));
    };
    for (const Vec3& r : std::span(residuals).first(count)) {
        saved_bits += bits(r[b]) - bits(r[b] - shear.eighths[0] * r[a] / 8);
        saved_bits += bits(r[c]) - bits(r[c] - (shear.eighths[1] * r[a] + shear.eighths[2] * r[b]) / 8);
    }
    return saved_bits > 0 ? shear : Shear{shear.order, {}};
}

}  // namespace cubewarp::stream
