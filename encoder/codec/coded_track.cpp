// The fitters judge digits by running the decoder's own kernel on them, so what they measure is what a player gets.
#include "encoder/codec/coded_track.hpp"

#include <algorithm>
#include <array>
#include <cassert>

#include "decoder/codec/expand.hpp"

namespace cubewarp {

void decode_rotations(const Grid& grid, std::span<const Digits> digits, Format format, std::span<Quat> rotations) {
    assert(rotations.size() >= digits.size());
    const Expansion expansion(grid, Mode::rotations, format);
    DigitBatch batch{};
    alignas(4) std::array<std::array<std::int16_t, 4>, DigitBatch::capacity> shorts;

    for (std::size_t first = 0; first < digits.size(); first += DigitBatch::capacity) {
        const std::size_t count = std::min(DigitBatch::capacity, digits.size() - first);
        for (std::size_t i = 0; i < count; ++i) batch.set(i, digits[first + i]);
        if (format == Format::float32) {
            expand(expansion, batch, count, reinterpret_cast<std::uint8_t*>(&rotations[first]));
            continue;
        }
        expand(expansion, batch, count, reinterpret_cast<std::uint8_t*>(shorts.data()));
        for (std::size_t i = 0; i < count; ++i) {
            for (std::size_t k = 0; k < 4; ++k) rotations[first + i][k] = static_cast<float>(shorts[i][k]) / 32767;
        }
    }
}

}  // namespace cubewarp
