// Pairs the clips and nodes of two files. Ours keep every index; other tools reorder and drop, but keep names.
#pragma once

#include <cstddef>
#include <vector>

#include "decoder/scene/scene.hpp"

namespace cubewarp {

// For each of the source's, the result's index or `none`.
struct Match {
    std::vector<std::size_t> clips, nodes;
    bool same_nodes = false;
};

Match match_scenes(const Scene& source, const Scene& result);

}  // namespace cubewarp
