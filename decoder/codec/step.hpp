// From integers to lengths, for the modes whose floats are the same on every machine.
#pragma once

#include <bit>
#include <cstdint>

namespace cubewarp {

// A step is a float with four bits of mantissa, and its code is its top bits. So there are sixteen to an octave.
// The specification calls a step's code its rung.
constexpr int step_codes_per_octave = 16;
constexpr int step_code_shift = 23 - 4;
constexpr int unit_step_code = 127 * step_codes_per_octave;  // 127 is the bias of a float's exponent.

// Within these, a step times any 32-bit integer is neither subnormal nor infinite.
constexpr int least_step_code = unit_step_code - 80 * step_codes_per_octave;
constexpr int most_step_code = unit_step_code + 80 * step_codes_per_octave;

constexpr bool is_step_code(std::int64_t step_code) {
    return step_code >= least_step_code && step_code <= most_step_code;
}

constexpr float step_of(int step_code) {
    return std::bit_cast<float>(static_cast<std::uint32_t>(step_code) << step_code_shift);
}

// The coarsest step that is no longer than `length`, or else the finest.
constexpr int step_code_below(double length) {
    if (!(length > step_of(least_step_code))) return least_step_code;
    if (length > step_of(most_step_code)) return most_step_code;
    const auto step_code =
        static_cast<int>(std::bit_cast<std::uint32_t>(static_cast<float>(length)) >> step_code_shift);
    return step_of(step_code) > length ? step_code - 1 : step_code;
}

// There is no sum for a compiler to fuse with the product.
constexpr float length_of(std::int32_t steps, float step) {
    return static_cast<float>(steps) * step;
}

}  // namespace cubewarp
