// Pairs the clips and nodes of two files. Ours keep every index; other tools reorder and drop, but keep names.
#pragma once

#include <cstddef>
#include <vector>

#include "decoder/scene/scene.hpp"
#include "encoder/measure/error_stats.hpp"

namespace cubewarp {

// For each of the source's, the result's index or `none`.
struct Match {
    std::vector<std::size_t> clips, nodes;
    bool same_nodes = false;
};

Match match_scenes(const Scene& source, const Scene& result);

// One property of one node in one clip. Where a file has no channel for it, the sampler is null and the node rests.
struct ChannelPair {
    Place place;
    std::size_t result_node = none;
    const Sampler *before = nullptr, *after = nullptr;
};

struct ChannelPairs {
    std::vector<ChannelPair> pairs;
    std::vector<Place> unmatched;  // Clips and nodes that the result lacks.
};

ChannelPairs pair_channels(const Scene& source, const Scene& result, const Match& match, Path path);

}  // namespace cubewarp
