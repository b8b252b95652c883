// Measures how far a flipbook's replacement strays from it, by playing both as an engine would.
#pragma once

#include <algorithm>
#include <map>
#include <utility>

#include "encoder/measure/flipbook/branch.hpp"
#include "encoder/measure/flipbook/flipbook.hpp"
#include "encoder/support/workers.hpp"

namespace cubewarp::flipbook {

// Distances are in world space.
struct VertexErrors {
    double at_frames = 0;  // At every key, and at rest.
    double between_frames = 0;
    double kg_percent = 0;      // Karni and Gotsman's: the errors' norm over that of the vertices about their mean.
    double normal_degrees = 0;  // At the same moments as `at_frames`.
    double normal_degrees_sum = 0;
    std::size_t normal_count = 0;

    double largest() const { return std::max(at_frames, between_frames); }
};

// One serves all the flipbooks of a source.
class VertexMeter {
  public:
    VertexMeter(const Scene& source, const Scene& result);

    // The result's node that shows this node's mesh: itself, or the skinned child that fit-skin gave it. Or `none`.
    std::size_t result_node(std::size_t node) const;

    // The result must have the same clips and vertex order, and a node for each. Its mesh may be morphed or skinned.
    VertexErrors measure(const Flipbook& book, const Workers& workers) const;

  private:
    ChannelIndex source_, result_;
    std::map<std::pair<std::size_t, std::size_t>, std::size_t> skinned_children_;  // By parent and mesh.
};

}  // namespace cubewarp::flipbook
