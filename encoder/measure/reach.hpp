// How far from a joint its error counts, beyond the vertices that the file itself puts there.
//
// Clips are shipped apart from their characters, weapons hang on bare joints, and additive clips are played on the rest
// pose. A bound that held only for what the file shows would not hold in a game.
#pragma once

#include <vector>

#include "decoder/scene/scene.hpp"
#include "encoder/measure/body.hpp"
#include "encoder/support/tolerance.hpp"

namespace cubewarp {

// By node, in scene units: the reach of each joint that carries no vertex, and 0 for every other node. A percentage is
// of the diagonal of the joint's skeleton at rest.
// `bodies` must include all that clips can move.
std::vector<double> bare_reaches(const Scene& scene, std::span<const Body> bodies, const Tolerance& min_reach);

// Whether the clip ever makes an offset or a scale smaller than at rest, and so hides some of a turn's error.
bool shortens_reach(const Scene& scene, const Clip& clip);

}  // namespace cubewarp
