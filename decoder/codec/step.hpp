// From integers to lengths, for the modes whose floats are the same on every machine.
#pragma once

#include <bit>
#include <cstdint>

namespace cubewarp {

// A step is a float with four bits of mantissa, and its rung is its top bits. So there are sixteen to an octave.
constexpr int step_rungs_per_octave = 16;
constexpr int unit_step_rung = 127 * step_rungs_per_octave;

// Within these, a step times any 32-bit integer is neither subnormal nor infinite.
constexpr int least_step_rung = unit_step_rung - 80 * step_rungs_per_octave;
constexpr int most_step_rung = unit_step_rung + 80 * step_rungs_per_octave;

constexpr bool is_step_rung(std::int64_t rung) {
    return rung >= least_step_rung && rung <= most_step_rung;
}

constexpr float step_of(int rung) {
    return std::bit_cast<float>(static_cast<std::uint32_t>(rung) << 19);
}

// The coarsest step that is no longer than `length`, or else the finest.
constexpr int rung_below(double length) {
    if (!(length > step_of(least_step_rung))) return least_step_rung;
    if (length > step_of(most_step_rung)) return most_step_rung;
    const auto rung = static_cast<int>(std::bit_cast<std::uint32_t>(static_cast<float>(length)) >> 19);
    return step_of(rung) > length ? rung - 1 : rung;
}

// There is no sum for a compiler to fuse with the product.
constexpr float length_of(std::int32_t steps, float step) {
    return static_cast<float>(steps) * step;
}

}  // namespace cubewarp
