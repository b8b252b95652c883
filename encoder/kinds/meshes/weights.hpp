// Rounds skin weights as coarsely as the clips allow, and never more coarsely than to bytes.
#pragma once

#include "encoder/codec/meshes/source_part.hpp"
#include "encoder/kinds/meshes/allowance.hpp"
#include "encoder/kinds/meshes/shared_places.hpp"

namespace cubewarp {

// By geometry, an array for each set of joints and weights. There are none where they must stay exact.
std::vector<std::vector<meshes::SourceArray>> round_skins(const Scene& scene, std::span<const Geometry> geometries,
                                                          std::span<const Allowance> allowances,
                                                          const SharedPlaces& shared, const Workers& workers);

}  // namespace cubewarp
