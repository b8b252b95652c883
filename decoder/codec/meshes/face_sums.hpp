// Predicts normals and tangents as exporters compute them: from the faces around each vertex.
//
// Each face's normal and tangent are found in whole numbers, so all decoders agree on which faces have no area. The
// sums are floats. Where faces cancel, a sum's direction depends on rounding, and an encoder must not build on it.
#pragma once

#include "decoder/codec/meshes/workspace.hpp"

namespace cubewarp::meshes {

// Both add to workspace.sums, at the owner of each corner's vertex. If `bulks` is not null, they add there the lengths
// of what they add, to which an encoder compares the length of a sum.

// It needs the positions, and also finds workspace.angles.
void sum_face_normals(Workspace& workspace, Weighting weighting, float* bulks);

// It needs the guide UVs and the angles too. A tangent points where the first UV coordinate grows.
void sum_face_tangents(Workspace& workspace, float* bulks);

}  // namespace cubewarp::meshes
