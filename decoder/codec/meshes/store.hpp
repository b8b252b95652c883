// Writes a decoded array into the destination, as glTF wants it.
#pragma once

#include "decoder/codec/meshes/workspace.hpp"

namespace cubewarp::meshes {

// Each fills the place_of() its array. The part's places, if it has any, must each be there once.
void store_indices(const Workspace& workspace, const PartHeader& part, const ArrayHeader& array, std::uint8_t* out);

// From the positions, the normals, the sums that are now tangents, or else the numbers.
void store_attribute(const Workspace& workspace, const PartHeader& part, const ArrayHeader& array, std::uint8_t* out);

[[nodiscard]] bool apply_patches(const PartHeader& part, const ArrayHeader& array, std::uint8_t* out);

}  // namespace cubewarp::meshes
