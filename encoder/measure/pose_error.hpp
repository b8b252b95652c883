// The furthest that any node or vertex strays in world space. docs/errors.md says how it is sampled.
#pragma once

#include <optional>
#include <span>

#include "decoder/scene/poser.hpp"
#include "encoder/measure/body.hpp"
#include "encoder/measure/match.hpp"
#include "encoder/measure/measure.hpp"
#include "encoder/measure/sample_times.hpp"

namespace cubewarp {

// Plays one clip of a source beside a result, and carries the source's vertices on both skeletons.
class PoseComparison {
  public:
    // What a node has in the result besides its transform.
    struct Extra {
        bool reweighted = false;    // It has the source's morph targets, and may have other weights.
        double instance_shift = 0;  // The furthest that the change to its instances takes a vertex.
    };

    // `matches` gives the result's node for each of the source's. One without a match follows its parent.
    PoseComparison(const Scene& scene, std::span<const Body> bodies, Poser source, Poser result,
                   std::span<const std::size_t> matches, std::span<const Extra> extras = {});

    // Raises `spread.largest`, and sets the node and time of `spread.worst`, if something strays further at these
    // times.
    void measure(std::span<const double> times, ErrorStats& spread);

  private:
    void follow(std::size_t node);
    void find_change(const Body& body, bool reweighted);

    const Scene& scene_;
    std::span<const Body> bodies_;
    Poser source_, result_;
    std::span<const std::size_t> matches_;
    std::span<const Extra> extras_;
    std::vector<Affine> followed_;       // The result's world transforms, by the source's nodes.
    std::vector<std::size_t> changing_;  // The nodes that move or differ, parents first.
    Body::Change change_;
};

// Adds its measurement if anything is animated or instanced.
void measure_pose(const Scene& source, const Scene& result, const Match& match, const Workers& workers,
                  Measurements& measurements);

}  // namespace cubewarp
