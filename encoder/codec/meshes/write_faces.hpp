// Walks a part's faces as the decoder will grow them, and writes what happens at each gate.
#pragma once

#include "encoder/codec/meshes/symbol_writer.hpp"
#include "encoder/codec/meshes/weld.hpp"

namespace cubewarp::meshes {

// Fills in the header, apart from its arrays, and leaves the surface in the workspace. Returns
// the source vertex of each coded one.
std::vector<std::uint32_t> write_faces(SymbolWriter& writer, Workspace& workspace, const SourcePart& part,
                                       const Welding& welding, PartHeader& header);

}  // namespace cubewarp::meshes
