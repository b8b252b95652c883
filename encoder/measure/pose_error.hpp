// The furthest that any node or vertex strays in world space. docs/errors.md says how it is sampled.
#pragma once

#include <optional>
#include <span>

#include "decoder/scene/poser.hpp"
#include "encoder/measure/body.hpp"
#include "encoder/measure/errors.hpp"
#include "encoder/measure/match.hpp"
#include "encoder/measure/sample_times.hpp"

namespace cubewarp {

// Plays one clip of a source beside a result, and carries the source's vertices on both skeletons.
class PoseComparison {
  public:
    // `matches` gives the result's node for each of the source's. One without a match follows its parent.
    PoseComparison(const Scene& scene, std::span<const Body> bodies, Poser source, Poser result,
                   std::span<const std::size_t> matches);

    // Raises `spread.largest`, and sets the node and time of `spread.worst`, if something strays further at these
    // times.
    void measure(std::span<const double> times, Spread& spread);

  private:
    void follow(std::size_t node);

    const Scene& scene_;
    std::span<const Body> bodies_;
    Poser source_, result_;
    std::span<const std::size_t> matches_;
    std::vector<Affine> followed_;       // The result's world transforms, by the source's nodes.
    std::vector<std::size_t> changing_;  // The nodes that move or differ, parents first.
    std::vector<Affine> displacements_;
};

// Nothing if no clip moves a node.
std::optional<Spread> measure_pose(const Scene& source, const Scene& result, const Match& match,
                                   const Workers& workers);

}  // namespace cubewarp
