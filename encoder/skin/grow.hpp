// The first guess at a skin: clusters that each move rigidly, grown greedily over the surface.
#pragma once

#include "encoder/skin/rig.hpp"

namespace cubewarp::skin {

// Each point gets one joint. Clusters are as coarse as it takes to stay within `most_joints`.
Rig grow_clusters(const Motion& motion, double tolerance, std::size_t most_joints);

}  // namespace cubewarp::skin
