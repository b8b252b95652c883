// A curve's arithmetic, one key at a time. The fitter and the writer share it, and it matches rebuild_curve().
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "decoder/codec/stream/stencil.hpp"

namespace cubewarp::stream {

// Unused taps have no weight.
struct Prediction {
    std::uint16_t key = 0;
    std::uint16_t stride = 0;
    std::array<std::uint8_t, 6> taps{};
    std::array<std::int32_t, 6> weights{};

    // `points` are sheared, and relative to the curve's first key.
    Coordinates operator()(std::span<const IntTriple> points) const {
        constexpr std::int32_t half = 1 << (weight_bits - 1);
        std::array<std::int32_t, 4> sums{half, half, half, half};
        for (std::size_t tap = 0; tap < taps.size(); ++tap) {
            for (std::size_t axis = 0; axis < 4; ++axis) sums[axis] += weights[tap] * points[taps[tap]][axis];
        }
        return {sums[0] >> weight_bits, sums[1] >> weight_bits, sums[2] >> weight_bits};
    }
};

// The residual that takes a guess exactly to a point. Nothing if that is not a whole number of steps.
inline std::optional<IntTriple> residual_to(const IntTriple& point, const Coordinates& guess, unsigned step_bits) {
    IntTriple residual{};
    for (std::size_t axis = 0; axis < 3; ++axis) {
        const std::int32_t difference = point[axis] - guess[axis];
        if (difference % (1 << step_bits) != 0) return std::nullopt;
        residual[axis] = difference >> step_bits;
    }
    return residual;
}

// Every key of a curve but the first, in the order of coding. It keeps each list that it has made.
class Schedules {
  public:
    std::span<const Prediction> of(Filter filter, std::size_t count);

  private:
    std::array<std::vector<std::vector<Prediction>>, filter_count> lists_;  // By filter, and then by count.
};

// What unshearing adds to the second coordinate, given the first, and to the third, given both.
constexpr std::int32_t second_share(const Shear& shear, std::int32_t first) {
    return (shear.eighths[0] * first + (1 << (Shear::unit_bits - 1))) >> Shear::unit_bits;
}

constexpr std::int32_t third_share(const Shear& shear, std::int32_t first, std::int32_t second) {
    return (shear.eighths[1] * first + shear.eighths[2] * second + (1 << (Shear::unit_bits - 1))) >> Shear::unit_bits;
}

}  // namespace cubewarp::stream
