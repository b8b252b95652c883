// What passes between the two stages of decoding. A layout fills a batch with digits, and expand.hpp turns it
// into rotations or frames, so every layout shares one set of float kernels.
#pragma once

#include <array>
#include <cassert>
#include <cstddef>
#include <cstdint>

#include "decoder/codec/grid.hpp"

namespace cubewarp {

// Kernels read and write whole vectors, so lanes past a batch's count hold numbers that mean nothing.
struct alignas(64) DigitBatch {
    // Small enough that stores of one batch's results overlap the unpacking of the next.
    static constexpr std::size_t capacity = 128;

    std::array<std::array<std::int32_t, capacity>, 3> axis;
    std::array<std::int32_t, capacity> chart;

    Digits get(std::size_t i) const {
        assert(i < capacity);
        const auto narrow = [](std::int32_t digit) { return static_cast<std::uint16_t>(digit); };
        return {{narrow(axis[0][i]), narrow(axis[1][i]), narrow(axis[2][i])}, narrow(chart[i])};
    }

    void set(std::size_t i, const Digits& digits) {
        assert(i < capacity);
        for (std::size_t a = 0; a < 3; ++a) axis[a][i] = digits.axis[a];
        chart[i] = digits.chart;
    }
};

}  // namespace cubewarp
