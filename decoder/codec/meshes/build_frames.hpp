// Builds normals and tangents from their codes, once FrameWalk has read those and the faces are summed.
#pragma once

#include "decoder/codec/meshes/workspace.hpp"

namespace cubewarp::meshes {

// Normals go to workspace.normals, and tangents take the places of their sums. It returns false for a kind that a
// vertex cannot have.
[[nodiscard]] bool build_frames(const Workspace& workspace, const ArrayHeader& array);

}  // namespace cubewarp::meshes
