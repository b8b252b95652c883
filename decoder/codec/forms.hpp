// From the other forms of a rotation (two axes, or a matrix) to a quaternion.
#pragma once

#include <optional>

#include <cubewarp/forms.hpp>

#include "decoder/codec/scalar.hpp"

namespace cubewarp {

// By Gram-Schmidt. Nothing if an axis is not finite or nearly zero, or if they are nearly parallel.
std::optional<scalar::Vec4> rotation_from_axes(scalar::Vec3 x, scalar::Vec3 y);

// One rotation in any form, as a unit quaternion. A matrix that reflects is degenerate.
std::optional<scalar::Vec4> read_form(Form form, const double* values);

}  // namespace cubewarp
