// Three floats, as glTF stores a position, a normal, a translation or a scale. Arithmetic is done on Vec3.
#pragma once

#include <array>

namespace cubewarp {

using Float3 = std::array<float, 3>;

}  // namespace cubewarp
