// Plays one clip of a source beside a result, carries the source's vertices on both skeletons, and finds what strays
// furthest. docs/errors.md says how it is sampled.
#pragma once

#include <optional>
#include <span>
#include <unordered_map>
#include <vector>

#include "decoder/scene/poser.hpp"
#include "encoder/measure/body.hpp"
#include "encoder/measure/error_stats.hpp"
#include "encoder/measure/match.hpp"
#include "encoder/measure/mesh/mesh_slack.hpp"
#include "encoder/measure/sample_times.hpp"
#include "encoder/support/tolerance.hpp"

namespace cubewarp {

struct PoseRules {
    std::optional<Tolerance> min_reach = {};  // With none, only what the file shows counts. See reach.hpp.
    std::vector<double> units = {};           // By node: the distance that counts as an error of 1. With none, 1 does.
    std::shared_ptr<const MeshSlack> slack = {};  // It is added to the error of each vertex.
};

// What comparing any clip of two scenes needs. It is found once, so that a clip costs only what it moves.
struct PosePairing {
    // What a node has in the result besides its transform.
    struct Extra {
        bool reweighted = false;  // It has the source's morph targets, and may have other weights.
        double shift = 0;         // The furthest that changes to its instances and its own positions take a vertex.
    };

    PosePairing(const Scene& before, const Scene& after, const Match& match, const PoseRules& rules);

    const Scene &source, &result;
    std::vector<std::size_t> result_nodes, source_nodes;  // Each by the other scene's node, or none.
    std::vector<Extra> extras;
    ErrorStats instances;

    std::shared_ptr<const MeshSlack> slack;  // The bodies point into it.
    std::vector<Body> bodies;
    std::vector<std::vector<std::size_t>> bodies_of_node;  // Those that it carries or morphs.

    // A node without a match follows its parent. These are its transform then, and the nodes that differ even at rest.
    std::vector<Affine> followed_at_rest;
    std::vector<std::size_t> differing_at_rest;

    std::vector<double> units;  // By node, and above zero.
    bool counts_reach = false;
    std::vector<double> bare_reach, local_bare_reach;  // By node: in scene units, and in its own.
};

// The largest errors so far: of the nodes and vertices, and of what reach.hpp adds. Both may be one object.
struct PoseRecords {
    ErrorStats &shown, &reach;
};

class PoseComparison {
  public:
    struct Sample {
        double seconds = 0;
        double shown = 0, reach = 0;  // Zero where it is clearly under the record.
    };

    // The time between two samples, where an error may pass the record unseen.
    struct Gap {
        Sample from, to;
        double bend;

        bool may_beat(double shown, double reach) const;
    };

    PoseComparison(const PosePairing& pairing, Poser source, Poser result);

    // Both raise `largest`, and set the node and time of `worst`, where something strays further. Measure all times
    // before searching any gap, since most gaps then have no chance.
    std::vector<Gap> measure(std::span<const SampleTime> times, const PoseRecords& records);
    void search(const Gap& gap, const PoseRecords& records);

  private:
    Sample sample(double seconds, double bend, const PoseRecords& records);
    const Affine& followed(std::size_t node) const;
    void find_change(const Body& body);

    const PosePairing& pairing_;
    Poser source_, result_;
    std::vector<std::size_t> changing_;  // The nodes that move or differ, parents first.
    std::vector<std::size_t> bodies_;
    std::unordered_map<std::size_t, Affine> unmatched_;  // The changing nodes that follow their parents.
    std::vector<Body::NodeChange> node_changes_;         // By node.
    Body::Change change_;
};

}  // namespace cubewarp
