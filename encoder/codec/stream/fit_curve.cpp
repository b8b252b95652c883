#include "encoder/codec/stream/fit_curve.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#include "encoder/codec/stream/write_residuals.hpp"
#include "encoder/codec/stream/write_span.hpp"

namespace cubewarp::stream {
namespace {

// Tries the residuals that bracket a key. Shearing makes each axis's bracket depend on the choices before it.
class KeySearch {
  public:
    KeySearch(std::uint32_t resolution, const CurveStyle& style, const Coordinates& first)
        : reach_(static_cast<std::int32_t>(resolution)),
          half_resolution_(0.5 * resolution),
          unit_x_(1 / half_resolution_),
          step_(1 << style.step_bits),
          per_step_(1.0 / step_),
          shear_(style.shear),
          order_(Shear::orders[style.shear.order]),
          first_{first[order_[0]], first[order_[1]], first[order_[2]]} {}

    // A key that others will be predicted from is worth `miss_bits` to move from its limit onto its target.
    bool run(const Target& target, const Coordinates& guess, double miss_bits, Triple& residual,
             Coordinates& key) const {
        const double bits_per_miss = miss_bits / target.miss_limit;
        double least = std::numeric_limits<double>::infinity();
        const Partial start{0, 0, target.rotation[3], 1, 0};
        for (const Partial& a : bracket(target, 0, guess[0], start)) {
            for (const Partial& b : bracket(target, 1, guess[1] + second_share(shear_, a.offset), a)) {
                if (b.bits >= least) continue;
                for (const Partial& c : bracket(target, 2, guess[2] + third_share(shear_, a.offset, b.offset), b)) {
                    const double miss = 1 - c.along * std::abs(c.along) / c.squared_length;
                    const double cost = miss <= target.miss_limit ? c.bits + bits_per_miss * miss : least;
                    if (cost >= least) continue;
                    least = cost;
                    residual = {{a.residual, b.residual, c.residual}};
                    key[order_[0]] = first_[0] + a.offset;
                    key[order_[1]] = first_[1] + b.offset;
                    key[order_[2]] = first_[2] + c.offset;
                }
            }
        }
        return least < std::numeric_limits<double>::infinity() && std::ranges::max(key) <= reach_ &&
               std::ranges::min(key) >= -reach_;
    }

  private:
    // One axis's choice, with sums over the axes so far.
    struct Partial {
        std::int32_t residual;
        std::int32_t offset;  // From the curve's first key.
        double along;         // The dot product of the point on the cube with the target.
        double squared_length;
        double bits;
    };

    std::array<Partial, 2> bracket(const Target& target, std::size_t k, std::int32_t guess, const Partial& sums) const {
        const double steps = (target.x[order_[k]] * half_resolution_ - (first_[k] + guess)) * per_step_;
        const auto with = [&](std::int32_t residual) -> Partial {
            const std::int32_t offset = guess + step_ * residual;
            const double y = scalar::warp((first_[k] + offset) * unit_x_);
            return {residual, offset, sums.along + y * target.rotation[order_[k]], sums.squared_length + y * y,
                    sums.bits + rough_bits(residual)};
        };
        // The smaller comes first, so that the larger can often be skipped.
        const auto smaller = static_cast<std::int32_t>(steps);
        return {with(smaller), with(steps < 0 ? smaller - 1 : smaller + 1)};
    }

    std::int32_t reach_;
    double half_resolution_;
    double unit_x_;
    std::int32_t step_;
    double per_step_;
    Shear shear_;
    std::array<std::uint8_t, 3> order_;
    Coordinates first_;
};

std::int8_t to_eighths(double share) {
    return static_cast<std::int8_t>(std::clamp(std::floor(8 * share + 0.5), -8.0, 7.0));
}

}  // namespace

bool fit_curve(std::span<const Target> targets, std::uint32_t resolution, Schedules& schedules, FittedCurve& curve) {
    std::array<Triple, max_coded_keys> points;
    std::array<Triple, max_coded_keys> residuals;
    Coordinates& first = curve.keys[0];
    // The lattice's centre costs nothing, and any other first key costs the same however near it is.
    first = {};
    const double centre_miss = 1 - targets[0].rotation[3] * targets[0].rotation[3];
    if (centre_miss > targets[0].miss_limit) {
        if (!KeySearch(resolution, {}, {}).run(targets[0], {}, 100, residuals[0], first)) return false;
    }

    const KeySearch search(resolution, curve.style, first);
    std::size_t count = 0;
    points[0] = {};
    for (const Prediction& prediction : schedules.of(curve.style.filter, targets.size())) {
        const Coordinates guess = prediction(points);
        const double miss_bits = prediction.stride == 1 ? 0 : prediction.stride == 2 ? 2 : 4;
        Triple& residual = residuals[count++];
        if (!search.run(targets[prediction.key], guess, miss_bits, residual, curve.keys[prediction.key])) return false;
        const auto point = [&](std::size_t k) { return guess[k] + (residual[k] << curve.style.step_bits); };
        points[prediction.key] = {{point(0), point(1), point(2)}};
    }
    curve.bits = residual_bits(Kinship::parent, std::span(residuals).first(count));
    if (curve.style.shear.has_shares()) curve.bits += shear_bits;
    return true;
}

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
    const auto bits = [](double steps) { return rough_bits(static_cast<std::int32_t>(std::abs(steps) + 0.4)); };
    for (const Vec3& r : std::span(residuals).first(count)) {
        saved_bits += bits(r[b]) - bits(r[b] - shear.eighths[0] * r[a] / 8);
        saved_bits += bits(r[c]) - bits(r[c] - (shear.eighths[1] * r[a] + shear.eighths[2] * r[b]) / 8);
    }
    return saved_bits > 0 ? shear : Shear{shear.order, {}};
}

}  // namespace cubewarp::stream
