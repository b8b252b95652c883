// The vertices that a pose carries, arranged so that the one that strays furthest is found without posing them all.
//
// Engines differ over skin weights: some take them as stored, some normalise them, and some read only the first four.
// A vertex counts by the worst of these.
//
// A vertex moves by a weighted mean of its joints' displacements, so by no more than the largest. Each joint has a
// sphere around its vertices, and smaller ones around each run of them; a sphere that cannot beat the record is
// passed over, and the answer is still exact.
#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <vector>

#include "decoder/scene/skinning.hpp"
#include "encoder/measure/extent.hpp"

namespace cubewarp {

// One primitive on one node.
class Body {
  public:
    // A node that carries some of the vertices: a skin's joint, or the body's own node.
    struct Bone {
        std::size_t node = none;
        Affine inverse_bind;
        Sphere all;
        double lever = 0;  // None of its vertices is further from the node, in the node's space.
        std::vector<std::pair<std::size_t, Sphere>> runs;
        double slack = 0;            // The most of any of its runs.
        std::vector<Vec3> extremes;  // The outermost of its vertices. One that it has little of counts as nearer.
    };

    Body(const Scene& scene, std::size_t node, const Primitive& primitive);

    std::size_t node() const { return node_; }
    std::span<const Bone> bones() const { return bones_; }
    std::span<const std::size_t> carriers() const { return carriers_; }  // The bones that have any vertex.

    // By vertex: a distance that is added to its error in every pose. It must outlive the body.
    void set_slack(std::span<const float> slack);

    // How a node's transform differs between two poses: the length of the change of its origin, and the stretch of
    // the change of its axes.
    struct NodeChange {
        double shift = 0, stretch = 0;
    };

    // A rough test that needs no Change, and which most bodies fail. It is for two poses with the same weights.
    bool may_beat(std::span<const NodeChange> by_node, std::span<const double> weights, double record) const;

    // How one pose differs from another.
    struct Change {
        std::vector<Affine> displacements;  // For each bone: from a vertex to how far that bone alone would move it.
        std::span<const double> weights;    // The first pose's.

        // Only where the second pose has other weights: by how much, and its own transform for each bone.
        std::vector<double> added_weights;
        std::vector<Affine> transforms;
    };

    // The furthest that a vertex moves, and the node of the bone that led to it, if that is beyond `record`.
    std::optional<std::pair<double, std::size_t>> furthest(const Change& change, double record) const;

  private:
    // Neighbouring vertices mostly lie close, so short runs have tight spheres, and are still few to test.
    static constexpr std::size_t run_length = 32;

    Vec3 position(std::size_t vertex) const;
    void read_influences(const SkinWeights& weights);
    std::span<const JointShare> influences_of(std::size_t vertex) const;
    double slack_of_run(std::size_t run) const { return run_slack_.empty() ? 0 : run_slack_[run]; }
    double morph_reach(std::span<const double> weights) const;
    std::array<Vec3, run_length> morph_run(std::size_t run, std::span<const double> weights) const;
    double furthest_in_run(std::size_t run, const Change& change) const;
    void stand_in_boxes(const Scene& scene, const Primitive& primitive);
    void find_moved_runs();
    void bound_runs();

    std::size_t node_;
    std::size_t count_ = 0;
    const Accessor* positions_ = nullptr;
    std::vector<Vec3> corners_;  // In place of positions.
    // Those of each vertex in turn, or where any bone may carry any vertex, one for each bone. Posing reads them often.
    std::vector<JointShare> influences_;
    std::vector<std::size_t> first_influences_;
    std::vector<const Accessor*> targets_;
    std::vector<double> target_reach_;
    std::vector<std::vector<std::uint32_t>>
        targets_of_run_;  // Those that move any of its vertices. A face's each move few.
    std::vector<Bone> bones_;
    std::vector<std::size_t> carriers_;
    std::span<const float> slack_;
    std::vector<double> run_slack_;
    double heaviest_ = 1;  // The largest sum of a vertex's weights.
    bool on_every_bone_ = false;
};

// Every primitive that some clip can move, and those that the nodes marked in `also_moved` carry.
std::vector<Body> moving_bodies(const Scene& scene, const std::vector<bool>& also_moved = {});

}  // namespace cubewarp
