// Finds a part's plane of symmetry, if it has one, and the cheapest guess for each of its points.
#pragma once

#include "decoder/codec/meshes/workspace.hpp"
#include "encoder/codec/meshes/symbol_writer.hpp"

namespace cubewarp::meshes {

// Writes workspace.positions, and puts the plane in the header.
void write_positions(SymbolWriter& writer, Workspace& workspace, ArrayHeader& array);

}  // namespace cubewarp::meshes
