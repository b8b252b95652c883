// Finds the flipbooks of a source, and measures each in the result, where it may be morphed or skinned.
#pragma once

#include "encoder/measure/measure.hpp"

namespace cubewarp {

void measure_flipbooks(const Scene& source, const Scene& result, const Workers& workers, Measurements& measurements);

}  // namespace cubewarp
