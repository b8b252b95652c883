#include "encoder/codec/meshes/quantise.hpp"

#include <algorithm>
#include <cassert>
#include <cmath>
#include <numbers>

#include "decoder/codec/step.hpp"

namespace cubewarp::meshes {
namespace {

// So that the difference of any two fits in the 31 bits that the faces' sums read.
constexpr double most_steps = 1 << 29;

// Few vertices reach the very corners of their cells, so a step a little over the safe one often serves.
constexpr int bolder_step_codes = 3;

// A grid this many octaves above the bound's is still looked for.
constexpr int most_coarser_octaves = 16;

// Halves round away from zero, so a symmetric mesh stays symmetric.
double steps_of(float value, float step) {
    return std::round(double{value} / step);
}

}  // namespace

float snapped(float value, float step) {
    return step > 0 ? length_of(static_cast<std::int32_t>(steps_of(value, step)), step) : value;
}

bool step_serves(std::span<const float> values, unsigned width, float step, double bound, Norm norm) {
    if (step == 0) return true;
    for (std::size_t first = 0; first < values.size(); first += width) {
        double square = 0;
        for (const float value : values.subspan(first, width)) {
            if (!(std::abs(value) < most_steps * step)) return false;
            const double miss = double{snapped(value, step)} - value;
            square = norm == Norm::length ? square + miss * miss : std::max(square, miss * miss);
        }
        if (square > bound * bound) return false;
    }
    return true;
}

float choose_step(std::span<const float> values, unsigned width, double bound, Norm norm) {
    const auto serves = [&](int code) {
        return is_step_code(code) && step_serves(values, width, step_of(code), bound, norm);
    };
    const int safe = step_code_below(2 * bound / (norm == Norm::length ? std::sqrt(width) : 1));
    const int octave = safe / step_codes_per_octave * step_codes_per_octave;

    // Only values that are on a grid pass this, and the others fail at their first few elements.
    const auto is_exact = [&](int code) {
        return is_step_code(code) && step_serves(values, width, step_of(code), 0, norm);
    };
    int exact = octave;
    while (exact < octave + most_coarser_octaves * step_codes_per_octave && is_exact(exact + step_codes_per_octave))
        exact += step_codes_per_octave;
    if (exact > octave) return step_of(exact);

    for (int code = safe + bolder_step_codes; norm == Norm::length && code >= safe - 1; --code) {
        if (serves(code)) return step_of(code);
    }
    // Far from the origin the product rounds, unless the step is a power of two.
    return serves(octave) ? step_of(octave) : 0;
}

float safe_step(double bound) {
    // It leaves a little for the rounding of the decoder's product.
    constexpr double for_rounding = 0.99;
    return step_of(step_code_below(for_rounding * 2 * bound / std::numbers::sqrt3));
}

SourceArray lengths_array(Role role, std::span<const float> values, unsigned width, float step) {
    SourceArray array{role, step > 0 ? Storage::lengths : Storage::words, width,
                      std::vector<Numbers>(values.size() / width), step};
    for (std::size_t i = 0; i < array.values.size(); ++i) {
        for (unsigned k = 0; k < width; ++k) {
            const float value = values[i * width + k];
            array.values[i][k] = step > 0 ? static_cast<std::uint32_t>(static_cast<std::int32_t>(steps_of(value, step)))
                                          : std::bit_cast<std::uint32_t>(value);
        }
    }
    return array;
}

void round_weights(std::span<Share> shares, std::uint32_t total) {
    double left = total;
    for (Share& share : shares) {
        share.weight *= total;
        left -= std::floor(share.weight);
    }
    // Those that lose most by rounding down go up instead.
    const auto lost = [](const Share& share) {
        return std::pair(share.weight - std::floor(share.weight), share.joint);
    };
    std::ranges::sort(shares, std::greater(), lost);
    for (Share& share : shares) {
        share.weight = std::floor(share.weight) + (left > 0 ? 1 : 0);
        --left;
    }
}

}  // namespace cubewarp::meshes
