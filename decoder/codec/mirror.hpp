// Reflects rotations in a coordinate plane, which is named by the axis of its normal.
#pragma once

#include <array>
#include <cstddef>
#include <span>

#include <cubewarp/forms.hpp>

#include "decoder/codec/grid.hpp"

namespace cubewarp {

// In place. Each form only changes some signs.
void mirror_rotations(Form form, std::size_t axis, std::span<float> rotations);

// Whether reflecting takes every point of the grid to another: it is a whole cube, alike on every axis.
bool is_symmetric(const Grid& grid);

// Exact, in place, on a symmetric grid. A frame's normal and tangent are reflected, and its handedness flips.
void mirror_digits(const Grid& grid, Mode mode, std::size_t axis, std::span<Digits> digits);

}  // namespace cubewarp
