// Packs a clip that a command has just added to a packed file, and nothing else.
#pragma once

#include "encoder/pipeline/rewrite.hpp"

namespace cubewarp {

// A percentage is of the smallest character or moving part that the clip moves. The result is measured as `pack`'s is.
Report pack_last_clip(Document& document, Tolerance tolerance, const Workers& workers);

}  // namespace cubewarp
