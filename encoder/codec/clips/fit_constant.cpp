#include "encoder/codec/clips/fit_constant.hpp"

#include <algorithm>
#include <cmath>

#include "decoder/math/angles.hpp"
#include "encoder/codec/byte_writer.hpp"
#include "encoder/codec/search.hpp"

namespace cubewarp::clips {
namespace {

Vec4 quaternion_of(std::span<const float> value) {
    return {value[0], value[1], value[2], value[3]};
}

FittedConstant rotation_constant(const Vec4& rotation, std::size_t size) {
    const unsigned bits = constant_code_bits[size];
    const LatticePoint code = scalar::nearest_point(rotation, code_resolution(bits));
    std::uint64_t word = size | code.chart << 2;
    for (std::size_t axis = 0; axis < 3; ++axis)
        word |= std::uint64_t{stream::zigzag(code.steps[axis])} << (2 + chart_bits + axis * bits);

    const Quat value = rotation_of(code);
    FittedConstant fitted{{}, {value.begin(), value.end()}};
    for (std::size_t i = 0; i < least_constant_bytes + size; ++i)
        fitted.bytes.push_back(static_cast<std::uint8_t>(word >> (8 * i)));
    return fitted;
}

std::optional<FittedConstant> lattice_constant(std::span<const float> centre, int step_code) {
    FittedConstant fitted{{static_cast<std::uint8_t>(step_code / step_codes_per_octave)}, {}};
    for (const float component : centre) {
        const double steps = std::floor(double{component} / step_of(step_code) + 0.5);
        if (!(std::abs(steps) < 1 << 30)) return std::nullopt;
        write_signed_varint(fitted.bytes, static_cast<std::int32_t>(steps));
        fitted.value.push_back(length_of(static_cast<std::int32_t>(steps), step_of(step_code)));
    }
    return fitted;
}

}  // namespace

double furthest_key(const KeySpan& keys, std::span<const float> value, Property property) {
    double furthest = 0;
    for (std::size_t key = 0; key < keys.size(); ++key) {
        if (key > 0 && std::ranges::equal(keys[key], keys[key - 1])) continue;
        if (keys.is_rotation) {
            furthest = std::max(furthest,
                                rotation_degrees(quaternion_of(keys[key]), quaternion_of(value)) / degrees_per_radian);
            continue;
        }
        double sum = 0;
        for (std::size_t k = 0; k < keys.width; ++k) {
            const double difference = double{keys[key][k]} - value[k];
            sum =
                property == Property::weights ? std::max(sum, difference * difference) : sum + difference * difference;
        }
        furthest = std::max(furthest, std::sqrt(sum));
    }
    return furthest;
}

std::vector<float> centre_of(const KeySpan& keys) {
    std::vector<float> low(keys[0].begin(), keys[0].end());
    std::vector<float> high = low;
    for (std::size_t key = 0; key < keys.size(); ++key) {
        const auto vector = keys[key].first(keys.is_rotation ? 3 : keys.width);
        if (std::ranges::count(vector, 0.0F) == std::ssize(vector)) return {keys[key].begin(), keys[key].end()};
        for (std::size_t k = 0; k < keys.width; ++k) {
            low[k] = std::min(low[k], keys[key][k]);
            high[k] = std::max(high[k], keys[key][k]);
        }
    }
    for (std::size_t k = 0; k < keys.width; ++k) low[k] = static_cast<float>((double{low[k]} + high[k]) / 2);
    // Rotations that cancel have no middle, and are no constant either.
    if (keys.is_rotation && dot(quaternion_of(low), quaternion_of(low)) < 0.5) return {keys[0].begin(), keys[0].end()};
    return low;
}

std::optional<FittedConstant> fit_constant(const KeySpan& keys, std::span<const float> centre, Property property,
                                           double bound) {
    const auto serves = [&](const FittedConstant& fitted) {
        return furthest_key(keys, fitted.value, property) <= bound;
    };
    for (std::size_t size = 0; keys.is_rotation && size < constant_code_bits.size(); ++size) {
        if (FittedConstant fitted = rotation_constant(quaternion_of(centre), size); serves(fitted)) return fitted;
    }
    if (keys.is_rotation) return std::nullopt;

    // A varint grows by seven bits at a time. Steps that far apart waste little, and make similar clips choose the
    // same.
    constexpr int octaves_apart = 7;
    double largest = 0;
    for (const float component : centre) largest = std::max<double>(largest, std::abs(component));
    const int top = step_code_below(largest > 0 ? largest : 1) / step_codes_per_octave;
    for (int octave = top - (octaves_apart - 2); is_step_code(octave * step_codes_per_octave);
         octave -= octaves_apart) {
        std::optional<FittedConstant> fitted = lattice_constant(centre, octave * step_codes_per_octave);
        if (!fitted || serves(*fitted)) return fitted;
    }
    return std::nullopt;
}

}  // namespace cubewarp::clips
