// The product of two transforms in SIMD. It is most of the work of posing a skeleton.
#pragma once

#include "decoder/math/affine.hpp"

namespace cubewarp {

// As `product = a * b`, to the last bit. The product must be neither of the others.
void multiply_into(const Affine& a, const Affine& b, Affine& product);

}  // namespace cubewarp
