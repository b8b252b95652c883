// NORMAL and TANGENT pairs, in mode FRAMES.
#pragma once

#include <cubewarp/encoder.hpp>

#include "encoder/kinds/kind.hpp"

namespace cubewarp {

std::unique_ptr<DataKind> frame_kind(const EncodeOptions& options);

}  // namespace cubewarp
