// Reads the symbols of a part's faces, or of one of its arrays, into the workspace. Most of a mesh's time goes here.
#pragma once

#include "decoder/codec/meshes/workspace.hpp"

namespace cubewarp::meshes {

// Both return false for data that cannot be. What an array is guessed from must be in the workspace already.
[[nodiscard]] bool read_faces(SymbolReader& stream, Workspace& workspace, const PartHeader& part);
[[nodiscard]] bool read_array(SymbolReader& stream, Workspace& workspace, const ArrayHeader& array);

}  // namespace cubewarp::meshes
