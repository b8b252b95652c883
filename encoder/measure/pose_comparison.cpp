#include "encoder/measure/pose_comparison.hpp"

#include <algorithm>

#include "decoder/scene/instances.hpp"
#include "encoder/measure/reach.hpp"

namespace cubewarp {
namespace {

// Gaps are halved until what they could still hide is under this share of the record.
constexpr double negligible_bend = 0.002;

std::size_t target_count(const Scene& scene, const Node& node) {
    if (node.mesh == none || scene.meshes[node.mesh].primitives.empty()) return 0;
    return scene.meshes[node.mesh].primitives.front().target_positions.size();
}

// A tool that reorders nodes may fold its quantising of the mesh into the instances, so then only rotations count.
ErrorStats instance_shift(const Scene& source, std::size_t node, const Scene& result, const Match& match,
                          double scale) {
    const Node& before = source.nodes[node];
    const Node& after = result.nodes[match.nodes[node]];
    const std::array<Vec3, 8> corners = bounding_corners(source, node);
    ErrorStats shift;
    for (std::size_t i = 0, count = instance_count(source, before); i < count; ++i) {
        const Instance from = instance_at(source, before, i);
        Instance to = instance_at(result, after, i);
        if (!match.same_nodes) {
            to.translation = from.translation;
            to.scale = from.scale;
        }
        const Affine displacement = to.transform() - from.transform();
        double furthest = 0;
        for (const Vec3& corner : corners) furthest = std::max(furthest, length(displacement * corner));
        if (shift.add(scale * furthest)) shift.worst = {.node = node, .element = i};
    }
    return shift;
}

std::vector<PosePairing::Extra> find_extras(const Scene& source, const Scene& result, const Match& match,
                                            ErrorStats& instances) {
    std::vector<PosePairing::Extra> extras(source.nodes.size());
    const bool instanced = std::ranges::any_of(source.nodes, &Node::instanced);
    const std::vector<double> scales = instanced ? largest_scales(source) : std::vector<double>();
    for (std::size_t i = 0; i < source.nodes.size(); ++i) {
        const Node& node = source.nodes[i];
        if (node.mesh == none || match.nodes[i] == none) continue;
        const Node& after = result.nodes[match.nodes[i]];
        extras[i].reweighted =
            target_count(source, node) > 0 && target_count(source, node) == target_count(result, after);
        if (!node.instanced() || !(match.same_nodes || after.instanced())) continue;
        const ErrorStats shift = instance_shift(source, i, result, match, scales[i]);
        extras[i].shift = shift.largest;
        instances.merge(shift);
    }
    return extras;
}

// By the source's nodes.
std::vector<bool> moved_by_result(const Scene& result, const Match& match, std::span<const PosePairing::Extra> extras) {
    const std::vector<bool> animated = result.animated_nodes();
    std::vector<bool> moved(extras.size());
    for (std::size_t i = 0; i < moved.size(); ++i)
        moved[i] = extras[i].reweighted || (match.nodes[i] != none && animated[match.nodes[i]]);
    return moved;
}

void add_slack(PosePairing& pairing) {
    const MeshSlack& slack = *pairing.slack;
    for (std::size_t node = 0; node < slack.of_nodes.size(); ++node) pairing.extras[node].shift += slack.of_nodes[node];
    // A node's bodies are its primitives, in their order.
    std::size_t primitive = 0;
    for (std::size_t i = 0; i < pairing.bodies.size(); ++i) {
        Body& body = pairing.bodies[i];
        primitive = i > 0 && pairing.bodies[i - 1].node() == body.node() ? primitive + 1 : 0;
        const Node& node = pairing.source.nodes[body.node()];
        const auto found = slack.of_weights.find({node.skin, {node.mesh, primitive}});
        if (found != slack.of_weights.end()) body.set_slack(found->second);
    }
}

// The furthest that a displacement takes any point of a sphere about its origin, if that is over `floor`.
double furthest_on_sphere(const Affine& displacement, double radius, double floor) {
    const Vec3 shift = displacement.origin();
    if (!(length(shift) + radius * displacement.stretch() > floor)) return 0;
    const auto uphill = [&](const Vec3& moved) {
        return Vec3{dot(displacement.column(0), moved), dot(displacement.column(1), moved),
                    dot(displacement.column(2), moved)};
    };
    // From the shift, the first step is exact for a turn. The columns are starts for a stretch, or where there is no
    // shift.
    double furthest = length(shift);
    for (std::size_t start = 0; start < 4; ++start) {
        Vec3 moved = displacement.column(start);
        for (int step = 0; step < 2; ++step) {
            const Vec3 direction = uphill(moved);
            if (!(dot(direction, direction) > 0)) break;
            moved = displacement * scaled(direction, radius / length(direction));
            furthest = std::max(furthest, length(moved));
        }
    }
    return furthest;
}

}  // namespace

PosePairing::PosePairing(const Scene& before, const Scene& after, const Match& match, const PoseRules& rules)
    : source(before),
      result(after),
      result_nodes(match.nodes),
      source_nodes(after.nodes.size(), none),
      bodies_of_node(before.nodes.size()),
      followed_at_rest(before.nodes.size()),
      units(before.nodes.size(), 1),
      counts_reach(rules.min_reach.has_value()),
      bare_reach(before.nodes.size()),
      local_bare_reach(bare_reach) {
    extras = find_extras(source, result, match, instances);
    bodies = moving_bodies(source, moved_by_result(result, match, extras));
    slack = rules.slack;
    if (slack != nullptr) add_slack(*this);
    for (std::size_t i = 0; i < bodies.size(); ++i) {
        bodies_of_node[bodies[i].node()].push_back(i);
        for (const std::size_t bone : bodies[i].carriers()) bodies_of_node[bodies[i].bones()[bone].node].push_back(i);
    }
    if (rules.min_reach) bare_reach = bare_reaches(source, bodies, *rules.min_reach);
    for (std::size_t node = 0; node < rules.units.size(); ++node) {
        if (rules.units[node] > 0) units[node] = rules.units[node];
    }

    for (const std::size_t index : source.parents_first) {
        const Node& node = source.nodes[index];
        const std::size_t other = result_nodes[index];
        if (other != none) {
            source_nodes[other] = index;
            followed_at_rest[index] = result.rest_world[other];
        } else {
            followed_at_rest[index] = node.parent == none ? node.rest : followed_at_rest[node.parent] * node.rest;
        }
        const bool other_weights = extras[index].reweighted && node.weights != result.nodes[other].weights;
        if (other_weights || followed_at_rest[index].rows != source.rest_world[index].rows)
            differing_at_rest.push_back(index);

        const double scale = source.rest_world[index].stretch() / std::sqrt(3.0);
        local_bare_reach[index] = scale > 0 ? bare_reach[index] / scale : bare_reach[index];
    }
}

bool PoseComparison::Gap::may_beat(double shown, double reach) const {
    if (bend < negligible_bend) return false;
    return (1 + bend) * std::max(from.shown, to.shown) > shown || (1 + bend) * std::max(from.reach, to.reach) > reach;
}

PoseComparison::PoseComparison(const PosePairing& pairing, Poser source, Poser result)
    : pairing_(pairing), source_(std::move(source)), result_(std::move(result)), changing_(pairing.differing_at_rest) {
    const std::vector<Node>& nodes = pairing.source.nodes;
    changing_.insert(changing_.end(), source_.moving().begin(), source_.moving().end());
    const std::size_t first_of_result = changing_.size();
    for (const std::size_t other : result_.moving()) {
        const std::size_t node = pairing.source_nodes[other];
        if (node != none && !source_.moves(node)) changing_.push_back(node);
    }
    for (std::size_t next = first_of_result; next < changing_.size(); ++next) {
        for (const std::size_t child : nodes[changing_[next]].children) {
            if (pairing.result_nodes[child] == none) changing_.push_back(child);
        }
    }
    std::ranges::sort(changing_, {}, [&](std::size_t node) { return nodes[node].order; });
    changing_.erase(std::unique(changing_.begin(), changing_.end()), changing_.end());

    for (const std::size_t node : changing_)
        bodies_.insert(bodies_.end(), pairing.bodies_of_node[node].begin(), pairing.bodies_of_node[node].end());
    std::ranges::sort(bodies_);
    bodies_.erase(std::unique(bodies_.begin(), bodies_.end()), bodies_.end());
    for (const std::size_t body : bodies_)
        change_.transforms.resize(std::max(change_.transforms.size(), pairing.bodies[body].bones().size()));
    change_.displacements = change_.transforms;
    node_changes_.resize(nodes.size());
}

// The result's world transform for one of the source's nodes.
const Affine& PoseComparison::followed(std::size_t node) const {
    if (const std::size_t other = pairing_.result_nodes[node]; other != none) return result_.world(other);
    const auto found = unmatched_.find(node);
    return found != unmatched_.end() ? found->second : pairing_.followed_at_rest[node];
}

void PoseComparison::find_change(const Body& body) {
    change_.weights = source_.weights(body.node());
    change_.added_weights.clear();
    const bool reweighted = pairing_.extras[body.node()].reweighted;
    const std::span<const double> weights =
        reweighted ? result_.weights(pairing_.result_nodes[body.node()]) : change_.weights;
    if (reweighted && !std::ranges::equal(weights, change_.weights)) {
        change_.added_weights.assign(weights.begin(), weights.end());
        change_.added_weights.resize(std::max(weights.size(), change_.weights.size()));
        for (std::size_t i = 0; i < change_.weights.size(); ++i) change_.added_weights[i] -= change_.weights[i];
    }
    for (const std::size_t i : body.carriers()) {
        const Body::Bone& bone = body.bones()[i];
        change_.displacements[i] = (followed(bone.node) - source_.world(bone.node)) * bone.inverse_bind;
        if (!change_.added_weights.empty()) change_.transforms[i] = followed(bone.node) * bone.inverse_bind;
    }
}

[[gnu::flatten]] PoseComparison::Sample PoseComparison::sample(double seconds, double bend,
                                                               const PoseRecords& records) {
    // The largest distance at this time, among those that matter to the record.
    struct Peak {
        double floor;
        std::size_t node = none;

        void offer(double distance, std::size_t at) {
            if (distance > floor) *this = {distance, at};
        }
        double settle(ErrorStats& record, double time) const {
            if (node == none) return 0;
            if (floor > record.largest) {
                record.largest = floor;
                record.worst.node = node;
                record.worst.seconds = time;
            }
            return floor;
        }
    };
    Peak shown{records.shown.largest / (1 + bend)};
    Peak reach{records.reach.largest / (1 + bend)};

    source_.pose(seconds);
    result_.pose(seconds);
    for (const std::size_t node : changing_) {
        if (pairing_.result_nodes[node] == none) {
            const std::size_t parent = pairing_.source.nodes[node].parent;
            const Affine transform = parent == none ? source_.local(node) : followed(parent) * source_.local(node);
            unmatched_[node] = transform;
        }
        const Affine displacement = followed(node) - source_.world(node);
        node_changes_[node] = {length(displacement.origin()), displacement.stretch()};
        const double unit = pairing_.units[node];
        shown.offer(node_changes_[node].shift / unit, node);
        if (const double radius = pairing_.local_bare_reach[node]; radius > 0)
            reach.offer(furthest_on_sphere(displacement, radius, reach.floor * unit) / unit, node);
    }
    for (const std::size_t index : bodies_) {
        const Body& body = pairing_.bodies[index];
        const auto [reweighted, shift] = pairing_.extras[body.node()];
        const double unit = pairing_.units[body.node()];
        const double record = std::max(0.0, shown.floor * unit - shift);
        if (!reweighted && !body.may_beat(node_changes_, source_.weights(body.node()), record)) continue;
        find_change(body);
        if (const auto found = body.furthest(change_, record))
            shown.offer((found->first + shift) / unit, found->second);
    }
    return {seconds, shown.settle(records.shown, seconds), reach.settle(records.reach, seconds)};
}

std::vector<PoseComparison::Gap> PoseComparison::measure(std::span<const SampleTime> times,
                                                         const PoseRecords& records) {
    std::vector<Gap> gaps;
    Gap gap{{}, {}, 0};
    for (const SampleTime& time : times) {
        gap.to = sample(time.seconds, std::max(gap.bend, time.bend), records);
        if (gap.may_beat(records.shown.largest, records.reach.largest)) gaps.push_back(gap);
        gap = {gap.to, {}, time.bend};
    }
    return gaps;
}

// A bend is of the second order, so half the time leaves a quarter of it.
void PoseComparison::search(const Gap& gap, const PoseRecords& records) {
    if (!gap.may_beat(records.shown.largest, records.reach.largest)) return;
    const double bend = gap.bend / 4;
    const Sample middle = sample((gap.from.seconds + gap.to.seconds) / 2, bend, records);
    search({gap.from, middle, bend}, records);
    search({middle, gap.to, bend}, records);
}

}  // namespace cubewarp
