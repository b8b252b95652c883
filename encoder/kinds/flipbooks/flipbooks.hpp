// The morph targets of flipbooks, in mode VERTICES.
#pragma once

#include "encoder/kinds/kind.hpp"

namespace cubewarp {

// It must come after the kinds of track: what those move a flipbook by comes out of its bounds.
std::unique_ptr<DataKind> flipbook_kind(const Limit& distance, double normal_degrees);

}  // namespace cubewarp
