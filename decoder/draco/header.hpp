// Draco allocates for the counts at the start of a payload, so they are read here before it sees them.
#pragma once

#include <string>

#include "decoder/draco/geometry.hpp"

namespace cubewarp {

[[noreturn]] void refuse_draco(const std::string& cause);

// Returns whether it is a mesh, and not a cloud of points. Throws if it claims more than is stated.
bool check_draco_header(std::span<const std::uint8_t> payload, const DracoGeometry::Stated& stated);

}  // namespace cubewarp
