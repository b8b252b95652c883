// What the reader and the writer of mode CLIP must agree on. extension-spec/clips.md defines the bitstream.
//
// A payload has four kinds of section. The list of channels and the plain bytes are whole bytes that come out the same
// in similar clips, so that Brotli finds them across a file while each clip still decodes alone. The heads describe the
// timelines and the curves. The curves' residuals are dealt out to strands, which can be scanned side by side.
#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>

#include "decoder/codec/clips/table.hpp"
#include "decoder/codec/grid.hpp"
#include "decoder/codec/step.hpp"
#include "decoder/codec/stream/bit_reader.hpp"
#include "decoder/codec/stream/span.hpp"
#include "decoder/codec/tuning.hpp"

namespace cubewarp::clips {

// Curves of one length are decoded together, one in each lane of a vector.
constexpr std::size_t bundle_lanes = 8;
constexpr std::size_t strand_count = 4;

// A curve is cut into blocks of at most this many steps, each of which starts on the last key of the one before.
constexpr std::uint32_t max_block_steps = stream::max_coded_keys - 1;

constexpr std::uint32_t block_steps(std::uint32_t key_count) {
    const std::uint32_t blocks = (key_count - 2) / max_block_steps + 1;
    return (key_count - 2) / blocks + 1;
}

// The Exp-Golomb orders of the numbers.
constexpr unsigned count_order = 4;
constexpr unsigned run_order = 1;
constexpr unsigned node_order = 1;
constexpr unsigned index_order = 2;
constexpr unsigned step_order = 3;
constexpr unsigned rate_order = 5;
constexpr unsigned patch_gap_order = 3;
constexpr unsigned patch_length_order = 1;

constexpr unsigned origin_width_bits = 5;
constexpr unsigned correction_order_bits = 4;

// ---- The list of channels

// Each target is expected to be what followed the previous one's property last time.
struct TargetStep {
    std::int32_t node_change = 0;
    Property property = Property::translation;

    friend bool operator==(const TargetStep&, const TargetStep&) = default;
};

// By the previous property. At first they expect a translation, a rotation and a scale for one node after another.
constexpr std::array<TargetStep, 4> first_target_steps{
    {{0, Property::rotation}, {0, Property::scale}, {1, Property::translation}, {1, Property::weights}}};

// A channel's state is its storage, its easing and whether it is listed. Each property keeps its recent ones, the
// latest first.
constexpr unsigned state_bits = 6;
using RecentStates = std::array<std::uint8_t, 4>;

constexpr std::uint8_t state_of(Storage storage, Easing easing, bool listed) {
    return static_cast<std::uint8_t>(static_cast<unsigned>(storage) | static_cast<unsigned>(easing) << 3 |
                                     (listed ? 1U << 5 : 0));
}

constexpr RecentStates first_states{
    state_of(Storage::rest, Easing::linear, false), state_of(Storage::curve, Easing::linear, false),
    state_of(Storage::constant, Easing::linear, false), state_of(Storage::rest, Easing::step, false)};

// Puts the state first, in place of the one at `place`.
constexpr void move_to_front(RecentStates& recent, std::size_t place, std::uint8_t state) {
    for (std::size_t i = recent.size() - 1; i > 0; --i) recent[i] = recent[i - (i <= place ? 1 : 0)];
    recent[0] = state;
}

// ---- Timelines

// Time i is tick i times `numerator` over `denominator`, as a float, and then so many floats further up or down.
constexpr float time_of(std::uint64_t tick, std::uint32_t numerator, std::uint32_t denominator) {
    return static_cast<float>(static_cast<double>(tick) * numerator / denominator);
}

// ---- Rotations

// A cube code has a chart and three signed coordinates of `bits` bits each.
constexpr unsigned chart_bits = 3;

constexpr std::uint32_t code_resolution(unsigned bits) {
    return (1U << bits) - 2;
}

// A constant's code takes 4, 5, 6 or 7 bytes, with two bits that say which.
constexpr std::array<unsigned, 4> constant_code_bits{9, 11, 14, 17};
constexpr unsigned least_constant_bytes = 4;

// A curve's reference is about as fine as its keys.
constexpr unsigned reference_bits(int step_code) {
    return static_cast<unsigned>(std::clamp((unit_step_code - step_code - 1) / step_codes_per_octave - 1, 4, 22));
}

// This is scalar::cube_point(), normalised, in floats and without a branch: a clip has a code for every few dozen keys.
inline Quat rotation_of(const LatticePoint& code) {
    const float step = 2 / static_cast<float>(code.resolution);
    Quat point{0, 0, 0, 1};
    for (std::size_t k = 0; k < 3; ++k) {
        const float x = step * static_cast<float>(code.steps[k]);
        point[k] = x * (x * x * static_cast<float>(warp_weight) + static_cast<float>(1 - warp_weight));
    }
    const float sign = code.chart >= chart_sign ? -1 : 1;
    const float scale = sign / std::sqrt((point[0] * point[0] + point[1] * point[1]) + (point[2] * point[2] + 1));
    constexpr std::array<std::array<std::uint8_t, 4>, chart_sign> faces{
        {{0, 1, 2, 3}, {3, 1, 2, 0}, {0, 3, 2, 1}, {0, 1, 3, 2}}};
    const auto [x, y, z, w] = faces[code.chart % chart_sign];
    return {point[x] * scale, point[y] * scale, point[z] * scale, point[w] * scale};
}

// A curve's point v stands for reference * (2v, 1 - v.v) / (1 + v.v). That is the stereographic projection: it keeps
// cells cubic, needs no chart and no square root, and keeps a key's sign. With t = 2 / (1 + v.v) it is
// t * (reference * (v, 1)) - reference, and the product is the reference plus one of these for each coordinate.
constexpr std::array<Quat, 3> axes_around(const Quat& r) {
    return {{{r[3], r[2], -r[1], -r[0]}, {-r[2], r[3], r[0], -r[1]}, {r[1], -r[0], r[3], -r[2]}}};
}

// The kernel takes the same steps, and so gives the same bits. It has the axes in the order of the curve's shear.
constexpr Quat rotation_at(const Quat& reference, const stream::Shear& shear, const std::array<float, 3>& v) {
    const auto [a, b, c] = stream::Shear::orders[shear.order];
    const std::array<Quat, 3> axes = axes_around(reference);
    const float t = 2 / (1 + (v[a] * v[a] + v[b] * v[b] + v[c] * v[c]));
    Quat q{};
    for (std::size_t k = 0; k < 4; ++k)
        q[k] = t * ((axes[a][k] * v[a] + axes[b][k] * v[b]) + (axes[c][k] * v[c] + reference[k])) - reference[k];
    return q;
}

// ---- Curves

// A curve's step code is even, and the heads hold the change in its half since the last curve of its kind. These are
// the first of a rotation and of anything else: about 0.01 degrees and 0.1 mm.
constexpr int first_rotation_step_code = unit_step_code - 14 * step_codes_per_octave;
constexpr int first_plain_step_code = unit_step_code - 13 * step_codes_per_octave;

// After a channel's keys are decoded, each of its patches overwrites some, in order. That is how a hold stays still, a
// loop closes and a repeat costs nothing.
struct Patch {
    std::uint32_t first = 0, length = 0;
    std::uint32_t distance = 0;  // Each key is a copy of the one this far back. With 0 it is the identity, or zeros.
    bool negated = false;        // Only for a rotation.
};

// The two do not overlap, which lets a compiler move a whole rotation at once.
inline void copy_value(const float* HWY_RESTRICT from, std::size_t width, float sign, float* HWY_RESTRICT to) {
    for (std::size_t k = 0; k < width; ++k) to[k] = sign * from[k];
}

// `stride` floats lie from one key's value to the next.
inline void apply_patch(const Patch& patch, bool is_rotation, std::size_t width, std::size_t stride, float* values) {
    const float sign = patch.negated ? -1 : 1;
    const auto fill = [&](auto floats) {
        float* value = values + patch.first * stride;
        // A hold reads its one original each time, so that no copy waits for the one before.
        const bool is_hold = patch.distance == 1 && !patch.negated;
        const float* original = value - patch.distance * stride;
        for (std::size_t key = 0; key < patch.length; ++key, value += stride, original += is_hold ? 0 : stride) {
            if (patch.distance == 0) {
                std::fill_n(value, +floats, 0.0F);
                if (is_rotation) value[3] = sign;
            } else {
                copy_value(original, floats, sign, value);
            }
        }
    };
    if (takes_shortcuts && width == 4) return fill(std::integral_constant<std::size_t, 4>());
    if (takes_shortcuts && width == 3) return fill(std::integral_constant<std::size_t, 3>());
    fill(width);
}

// For Storage::components. A sum of zeros becomes the identity.
inline void normalise_key(float* q) {
    double squared = 0;
    for (std::size_t k = 0; k < 4; ++k) squared += double{q[k]} * q[k];
    const double scale = squared > 0 ? 1 / std::sqrt(squared) : 0;
    for (std::size_t k = 0; k < 4; ++k) q[k] = static_cast<float>(q[k] * scale);
    if (squared == 0) q[3] = 1;
}

}  // namespace cubewarp::clips
