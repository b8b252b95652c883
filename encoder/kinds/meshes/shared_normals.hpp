// Marks the normals that several parts have at one place. Each part would predict them from its own faces, and a smooth
// surface would get a crease along the border.
#pragma once

#include "encoder/kinds/meshes/draft.hpp"
#include "encoder/kinds/meshes/shared_places.hpp"

namespace cubewarp {

// `originals` gives for each draft the first that equals it. Those decode alike anyway, and stay equal.
void mark_shared_normals(const Scene& scene, const Geometries& geometries, const SharedPlaces& shared,
                         std::span<const std::uint32_t> originals, std::span<Draft> drafts);

}  // namespace cubewarp
