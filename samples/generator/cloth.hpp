// A flipbook, as a cloth simulation is exported.
#pragma once

#include <cstddef>

#include "samples/generator/builder.hpp"

namespace cubewarp::samples {

// A banner of so many quads, 1.5 m by 1 m, held along its left edge. Its clip "Wave" shows a morph target for each
// frame, 30 a second. It may have up to 65,535 vertices.
Builder waving_cloth(std::size_t columns, std::size_t rows, std::size_t frames, bool with_normals);

}  // namespace cubewarp::samples
