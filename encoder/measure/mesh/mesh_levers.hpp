// How far an error in a vertex's position or in its skin weights can move it in the world, in any clip.
#pragma once

#include <map>
#include <span>
#include <vector>

#include "decoder/math/box.hpp"
#include "decoder/scene/skinning.hpp"
#include "encoder/support/workers.hpp"

namespace cubewarp {

// By node: whether a clip can move or morph its mesh.
std::vector<bool> moving_meshes(const Scene& scene);

// By node that has a mesh: the most scene units that one unit of the mesh can be.
std::vector<double> mesh_levers(const Scene& scene);

// The most that a node's morph targets can add up to, in any clip or with any one at full weight, if each is this long.
double morphed_length(const Scene& scene, std::size_t node, std::span<const double> lengths);

// Weight that passes from one joint to another moves a vertex by that share of the gap between the two places where
// they would take it. This finds the widest such gaps, for each pair of joints that share vertices.
class SkinSpread {
  public:
    // The vertices are the source's, and the clips are those of `played`, which has the same nodes and skins.
    SkinSpread(const Scene& source, const Scene& played, const Workers& workers);

    // For engines that read all sets of weights, and for those that read the first. Both lists are normalised, and
    // `after` has no joint that `before` lacks; otherwise it is infinite.
    double distance(std::size_t skin, std::span<const JointShare> before, std::span<const JointShare> after) const;

  private:
    struct Pair {
        Box vertices;
        double gap = 0;
    };
    // By the heaviest joint of some vertices, and another of theirs.
    using Pairs = std::map<std::pair<std::size_t, std::size_t>, Pair>;

    void add_vertices(const Scene& source, std::size_t node, const Primitive& primitive);
    void widen(const Scene& played, const Workers& workers);

    std::vector<Pairs> by_skin_;
};

}  // namespace cubewarp
