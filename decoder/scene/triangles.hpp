// The corners of a primitive, whichever way it lists them.
#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "decoder/scene/scene.hpp"

namespace cubewarp {

using Triangle = std::array<std::uint32_t, 3>;

// Its indices, or the vertices in order if it has none. Floats could not hold them all.
std::vector<std::uint32_t> read_indices(const Scene& scene, const Primitive& primitive);

// Strips and fans are unrolled. It is empty for points and lines.
std::vector<Triangle> list_triangles(Primitive::Topology topology, std::span<const std::uint32_t> indices);

}  // namespace cubewarp
