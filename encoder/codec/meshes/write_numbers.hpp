// Writes the arrays that are whole numbers already. Each takes them from workspace.numbers.
#pragma once

#include "encoder/codec/meshes/source_part.hpp"
#include "encoder/codec/meshes/symbol_writer.hpp"

namespace cubewarp::meshes {

// Sets the header's method and traits to the cheapest of those that suit the role. Returns the bits of its trial.
double choose_number_method(Workspace& workspace, Role role, bool is_part_mirrored, ArrayHeader& array);

void write_numbers(SymbolWriter& writer, Workspace& workspace, const ArrayHeader& array);

void write_skin(SymbolWriter& writer, Workspace& workspace, const ArrayHeader& array);

}  // namespace cubewarp::meshes
