// Rotations as quaternions, matrices and the 6D form. Like the rest of the codec, nothing here allocates or throws.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include <cubewarp/codec.hpp>

namespace cubewarp {

// Each value is the number of floats in one rotation.
enum class Form : std::uint8_t {
    quaternion = 4,  // x, y, z, w.
    six_d = 6,       // The first two columns of the matrix.
    matrix = 9,      // Column by column.
};

// Decodes a ROTATIONS payload of floats that has no cubic keys; any other is Status::unsupported.
// `destination` must hold exactly its count of rotations.
[[nodiscard]] Status decode_rotations_as(std::span<const std::uint8_t> payload, Form form,
                                         std::span<float> destination) noexcept;

// Converts as many rotations as both spans hold, and returns how many came before the first degenerate one.
// The source need not be normalised or orthogonal: its first axis is kept, and its second is made perpendicular.
std::size_t convert_rotations(std::span<const float> source, Form from, std::span<float> destination, Form to) noexcept;

}  // namespace cubewarp
