#include "encoder/measure/body.hpp"

#include <algorithm>
#include <utility>

#include "decoder/scene/hierarchy.hpp"
#include "decoder/scene/instances.hpp"

namespace cubewarp {
namespace {

// Of four joints, one has at least a quarter of the weight, so every vertex is some bone's candidate for an extreme.
constexpr double good_share = 0.25;

// Candidates are thinned whenever they reach this many, to bound their memory.
constexpr std::size_t most_candidates = 1024;

// A bone with a small share of a vertex moves it as far as a point that much nearer to its pivot.
Vec3 stand_in(const Vec3& vertex, Vec3 pivot, double share) {
    if (share >= good_share) return vertex;
    add_scaled(pivot, minus(vertex, pivot), share);
    return pivot;
}

struct WeightedMove {
    Vec3 sum{};
    double total = 0;

    void add(const Vec3& moved, double weight) {
        add_scaled(sum, moved, weight);
        total += std::abs(weight);
    }
    double as_stored() const { return length(sum); }
    double normalised() const { return total > 0 ? length(sum) / total : 0; }
};

}  // namespace

Body::Body(const Scene& scene, std::size_t node, const Primitive& primitive) : node_(node) {
    const Node& owner = scene.nodes[node];
    if (owner.skin != none && !primitive.joints.empty()) {
        const Skin& skin = scene.skins[owner.skin];
        for (std::size_t i = 0; i < skin.joints.size(); ++i) {
            bones_.push_back({skin.joints[i], skin.inverse_binds[i], {}, 0, {}, 0, {}});
        }
    }
    const bool skinned = !bones_.empty();
    if (!skinned) bones_.push_back({node, {}, {}, 0, {}, 0, {}});

    SkinWeights weights;
    if (owner.instanced() || !scene.has(primitive.position, 3) || !primitive.compressed_by.empty()) {
        stand_in_boxes(scene, primitive);
    } else {
        positions_ = &scene.accessors[primitive.position];
        count_ = positions_->count;
        const auto attribute = [&](std::size_t accessor, std::size_t width) {
            const bool usable = scene.has(accessor, width) && scene.accessors[accessor].count >= count_;
            return usable ? &scene.accessors[accessor] : nullptr;
        };
        if (skinned) weights = SkinWeights(scene, primitive, bones_.size(), count_);
        for (const std::size_t target : primitive.target_positions) targets_.push_back(attribute(target, 3));
        find_moved_runs();
    }
    read_influences(weights);
    bound_runs();
}

// Where the vertices cannot be read, or are drawn many times, the corners of their box stray at least as far.
void Body::stand_in_boxes(const Scene& scene, const Primitive& primitive) {
    const std::array<Vec3, 8> corners = bounding_corners(scene, node_, primitive);
    Box all;
    for (std::size_t i = 0; i < std::max<std::size_t>(1, instance_count(scene, scene.nodes[node_])); ++i) {
        const Affine instance = instance_at(scene, scene.nodes[node_], i).transform();
        for (const Vec3& corner : corners) all.add(instance * corner);
    }
    std::ranges::copy(all.corners(), std::back_inserter(corners_));
    count_ = corners_.size();
}

Vec3 Body::position(std::size_t vertex) const {
    return positions_ != nullptr ? to_vec3(positions_->element<3>(vertex)) : corners_[vertex];
}

void Body::read_influences(const SkinWeights& weights) {
    on_every_bone_ = weights.empty();
    if (on_every_bone_) {
        for (std::size_t bone = 0; bone < bones_.size(); ++bone) influences_.push_back({bone, 1});
        return;
    }
    std::vector<JointShare> own;
    first_influences_.push_back(0);
    for (std::size_t vertex = 0; vertex < count_; ++vertex) {
        weights.read(vertex, own);
        influences_.insert(influences_.end(), own.begin(), own.end());
        first_influences_.push_back(influences_.size());
    }
}

std::span<const JointShare> Body::influences_of(std::size_t vertex) const {
    if (on_every_bone_) return influences_;
    return std::span(influences_)
        .subspan(first_influences_[vertex], first_influences_[vertex + 1] - first_influences_[vertex]);
}

void Body::find_moved_runs() {
    targets_of_run_.resize(targets_.empty() ? 0 : count_ / run_length + 1);
    for (std::uint32_t target = 0; target < targets_.size(); ++target) {
        double squared_reach = 0;
        const std::vector<Float3> offsets =
            targets_[target] != nullptr ? targets_[target]->read<Float3>() : std::vector<Float3>();
        for (std::size_t vertex = 0; vertex < std::min(count_, offsets.size()); ++vertex) {
            if (offsets[vertex] == Float3{}) continue;
            squared_reach = std::max(squared_reach, dot(offsets[vertex], offsets[vertex]));
            std::vector<std::uint32_t>& listed = targets_of_run_[vertex / run_length];
            if (listed.empty() || listed.back() != target) listed.push_back(target);
        }
        target_reach_.push_back(std::sqrt(squared_reach));
    }
}

void Body::bound_runs() {
    std::vector<Box> whole(bones_.size());
    std::vector<Box> in_run(bones_.size());
    std::vector<std::size_t> touched;
    std::vector<Vec3> pivots(bones_.size());
    std::ranges::transform(bones_, pivots.begin(),
                           [](const Bone& bone) { return bone.inverse_bind.inverse().origin(); });
    for (std::size_t first = 0; first < count_; first += run_length) {
        for (std::size_t vertex = first; vertex < std::min(count_, first + run_length); ++vertex) {
            const Vec3 point = position(vertex);
            if (!std::isfinite(dot(point, point))) continue;
            const std::span<const JointShare> influences = influences_of(vertex);
            double total = 0;
            for (const JointShare& share : influences) total += std::abs(share.weight);
            for (const JointShare& share : influences) {
                const std::size_t bone = share.joint;
                if (in_run[bone].empty()) touched.push_back(bone);
                in_run[bone].add(point);
                whole[bone].add(point);
                const Vec3 candidate =
                    on_every_bone_ ? point : stand_in(point, pivots[bone], std::abs(share.weight) / total);
                if (std::isfinite(dot(candidate, candidate))) bones_[bone].extremes.push_back(candidate);
            }
            if (!on_every_bone_) heaviest_ = std::max(heaviest_, total);
        }
        for (const std::size_t bone : std::exchange(touched, {})) {
            bones_[bone].runs.emplace_back(first / run_length, std::exchange(in_run[bone], {}).sphere());
            if (std::vector<Vec3>& extremes = bones_[bone].extremes; extremes.size() > most_candidates)
                extremes = outermost(extremes);
        }
    }
    for (std::size_t bone = 0; bone < bones_.size(); ++bone) {
        if (whole[bone].empty()) continue;
        carriers_.push_back(bone);
        const Sphere all = bones_[bone].all = whole[bone].sphere();
        const Affine& to_node = bones_[bone].inverse_bind;
        bones_[bone].lever = length(to_node * all.centre) + to_node.stretch() * all.radius;
        bones_[bone].extremes = outermost(bones_[bone].extremes);
    }
}

void Body::set_slack(std::span<const float> slack) {
    if (slack.empty()) return;
    // The corners of a box stand for any of its vertices.
    if (positions_ == nullptr) {
        run_slack_.assign(1, *std::ranges::max_element(slack));
    } else {
        slack_ = slack;
        run_slack_.assign(count_ / run_length + 1, 0);
        for (std::size_t vertex = 0; vertex < std::min(count_, slack.size()); ++vertex)
            run_slack_[vertex / run_length] = std::max<double>(run_slack_[vertex / run_length], slack[vertex]);
    }
    for (Bone& bone : bones_) {
        for (const auto& [run, sphere] : bone.runs) bone.slack = std::max(bone.slack, run_slack_[run]);
    }
}

double Body::morph_reach(std::span<const double> weights) const {
    double reach = 0;
    for (std::size_t i = 0; i < std::min(weights.size(), targets_.size()); ++i) {
        reach += std::abs(weights[i]) * target_reach_[i];
    }
    return reach;
}

// A run at a time, since finding one element of a sparse target costs as much as reading a run.
std::array<Vec3, Body::run_length> Body::morph_run(std::size_t run, std::span<const double> weights) const {
    std::array<Vec3, run_length> sums{};
    std::array<Float3, run_length> offsets;
    const std::size_t count = std::min(run_length, count_ - run * run_length);
    if (weights.empty() || targets_.empty()) return sums;
    for (const std::size_t i : targets_of_run_[run]) {
        if (i >= weights.size() || weights[i] == 0) continue;
        targets_[i]->read_floats(run * run_length, {offsets.front().data(), 3 * count});
        for (std::size_t k = 0; k < count; ++k) add_scaled(sums[k], to_vec3(offsets[k]), weights[i]);
    }
    return sums;
}

double Body::furthest_in_run(std::size_t run, const Change& change) const {
    const auto morphs = morph_run(run, change.weights);
    const auto drifts = morph_run(run, change.added_weights);
    double furthest = 0;
    for (std::size_t k = 0; k < std::min(run_length, count_ - run * run_length); ++k) {
        Vec3 point = position(run * run_length + k);
        add_scaled(point, morphs[k], 1);
        const std::span<const JointShare> influences = influences_of(run * run_length + k);
        WeightedMove all;
        WeightedMove first_set;
        for (const JointShare& share : influences) {
            Vec3 moved = change.displacements[share.joint] * point;
            if (!change.added_weights.empty()) {
                const Affine& transform = change.transforms[share.joint];
                add_scaled(moved, minus(transform * drifts[k], transform.origin()), 1);
            }
            // With no weights to go by, any one bone may carry the vertex.
            if (on_every_bone_) {
                furthest = std::max(furthest, length(moved) + slack_of_run(run));
                continue;
            }
            all.add(moved, share.weight);
            if (share.in_first_set) first_set = all;
        }
        const std::size_t vertex = run * run_length + k;
        const double slack = vertex < slack_.size() ? slack_[vertex] : 0;
        furthest = std::max(furthest, slack + std::max({all.as_stored(), all.normalised(), first_set.normalised()}));
    }
    return furthest;
}

bool Body::may_beat(std::span<const NodeChange> by_node, std::span<const double> weights, double record) const {
    const double morphed = morph_reach(weights);
    return std::ranges::any_of(carriers_, [&](std::size_t i) {
        const Bone& bone = bones_[i];
        const double lever = bone.lever + (morphed > 0 ? bone.inverse_bind.stretch() * morphed : 0);
        return heaviest_ * (by_node[bone.node].shift + by_node[bone.node].stretch * lever) + bone.slack > record;
    });
}

std::optional<std::pair<double, std::size_t>> Body::furthest(const Change& change, double record) const {
    std::optional<std::pair<double, std::size_t>> found;
    const double morphed = morph_reach(change.weights);
    const double drift = morph_reach(change.added_weights);
    std::vector<bool> posed;
    for (const std::size_t i : carriers_) {
        const Affine& displacement = change.displacements[i];
        const double stretch = displacement.stretch();
        const double for_morphs = stretch * morphed + (drift > 0 ? change.transforms[i].stretch() * drift : 0);
        const auto may_beat_record = [&](const Sphere& sphere, double slack) {
            return heaviest_ * (length(displacement * sphere.centre) + stretch * sphere.radius + for_morphs) + slack >
                   record;
        };
        if (!may_beat_record(bones_[i].all, bones_[i].slack)) continue;
        posed.resize(count_ / run_length + 1);
        for (const auto& [run, sphere] : bones_[i].runs) {
            if (posed[run] || !may_beat_record(sphere, slack_of_run(run))) continue;
            posed[run] = true;
            const double distance = furthest_in_run(run, change);
            if (distance > record) found = {record = distance, bones_[i].node};
        }
    }
    return found;
}

std::vector<Body> moving_bodies(const Scene& scene, const std::vector<bool>& also_moved) {
    std::vector<bool> moves = scene.animated_nodes();
    for (std::size_t i = 0; i < also_moved.size(); ++i) moves[i] = moves[i] || also_moved[i];
    moves = with_descendants(scene, std::move(moves));

    std::vector<Body> bodies;
    for (std::size_t i = 0; i < scene.nodes.size(); ++i) {
        const Node& node = scene.nodes[i];
        const auto is_moving = [&](std::size_t joint) { return moves[joint]; };
        const bool skin_moves = node.skin != none && std::ranges::any_of(scene.skins[node.skin].joints, is_moving);
        if (node.mesh == none || !(moves[i] || skin_moves)) continue;
        for (const Primitive& primitive : scene.meshes[node.mesh].primitives) bodies.emplace_back(scene, i, primitive);
    }
    return bodies;
}

}  // namespace cubewarp
