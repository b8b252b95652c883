// Whole clips, each as one payload of mode CLIP.
#pragma once

#include "encoder/kinds/kind.hpp"
#include "encoder/measure/pose_comparison.hpp"

namespace cubewarp {

// No pose strays further than `limit`, in the units of the rules.
std::unique_ptr<DataKind> clip_kind(double limit, PoseRules rules);

}  // namespace cubewarp
