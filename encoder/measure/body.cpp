#include "encoder/measure/body.hpp"

#include <algorithm>
#include <limits>
#include <utility>

namespace cubewarp {
namespace {

class Box {
  public:
    bool empty() const { return low_[0] > high_[0]; }

    void add(const Vec3& point) {
        for (std::size_t k = 0; k < 3; ++k) {
            low_[k] = std::min(low_[k], point[k]);
            high_[k] = std::max(high_[k], point[k]);
        }
    }

    Sphere sphere() const {
        const Vec3 half = scaled(minus(high_, low_), 0.5);
        return {minus(high_, half), length(half)};
    }

    std::array<Vec3, 8> corners() const {
        std::array<Vec3, 8> corners{};
        for (std::size_t i = 0; i < 8 && !empty(); ++i) {
            for (std::size_t k = 0; k < 3; ++k) corners[i][k] = (i >> k & 1) != 0 ? high_[k] : low_[k];
        }
        return corners;
    }

  private:
    static constexpr double far = std::numeric_limits<double>::infinity();
    Vec3 low_{far, far, far}, high_{-far, -far, -far};
};

Vec3 vector_at(const Accessor& accessor, std::size_t index) {
    const auto [x, y, z] = accessor.element<3>(index);
    return {x, y, z};
}

// The transforms of EXT_mesh_gpu_instancing, or none.
std::vector<Affine> instances_of(const Scene& scene, const Node& node) {
    const auto count_of = [&](std::size_t accessor, std::size_t width) {
        return scene.has(accessor, width) ? scene.accessors[accessor].count : 0;
    };
    const std::size_t translations = count_of(node.instance_translation, 3);
    const std::size_t rotations = count_of(node.instance_rotation, 4);
    const std::size_t scales = count_of(node.instance_scale, 3);
    std::vector<Affine> instances;
    for (std::size_t i = 0; i < std::max({translations, rotations, scales}); ++i) {
        instances.push_back(Affine::from(
            i < translations ? vector_at(scene.accessors[node.instance_translation], i) : Vec3{0, 0, 0},
            i < rotations ? widen(scene.accessors[node.instance_rotation].element<4>(i)) : Vec4{0, 0, 0, 1},
            i < scales ? vector_at(scene.accessors[node.instance_scale], i) : Vec3{1, 1, 1}));
    }
    return instances;
}

}  // namespace

std::vector<Vec3> outermost(std::span<const Vec3> points) {
    constexpr std::array<Vec3, 7> directions{
        {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}, {1, 1, 1}, {1, 1, -1}, {1, -1, 1}, {-1, 1, 1}}};
    std::vector<Vec3> found;
    if (points.empty()) return found;
    for (const Vec3& direction : directions) {
        const auto [low, high] =
            std::ranges::minmax(points, {}, [&](const Vec3& point) { return dot(point, direction); });
        for (const Vec3& point : {low, high}) {
            if (std::ranges::count(found, point) == 0) found.push_back(point);
        }
    }
    return found;
}

std::array<Vec3, 8> bounding_corners(const Scene& scene, const Primitive& primitive) {
    Box box;
    if (scene.has(primitive.position, 3) && primitive.compressed_by.empty()) {
        const Accessor& positions = scene.accessors[primitive.position];
        for (std::size_t i = 0; i < positions.count; ++i) box.add(vector_at(positions, i));
    } else {
        for (const Vec3& corner : primitive.stated_bounds) box.add(corner);
    }
    return box.corners();
}

Body::Body(const Scene& scene, std::size_t node, const Primitive& primitive) : node_(node) {
    const Node& owner = scene.nodes[node];
    if (owner.skin != none && !primitive.joints.empty()) {
        const Skin& skin = scene.skins[owner.skin];
        for (std::size_t i = 0; i < skin.joints.size(); ++i) {
            bones_.push_back({skin.joints[i], skin.inverse_binds[i], {}, {}, {}});
        }
    }
    const bool skinned = !bones_.empty();
    if (!skinned) bones_.push_back({node, {}, {}, {}, {}});

    const bool instanced =
        std::min({owner.instance_translation, owner.instance_rotation, owner.instance_scale}) != none;
    if (instanced || !scene.has(primitive.position, 3) || !primitive.compressed_by.empty()) {
        stand_in_boxes(scene, primitive);
    } else {
        positions_ = &scene.accessors[primitive.position];
        count_ = positions_->count;
        const auto attribute = [&](std::size_t accessor, std::size_t width) {
            const bool usable = scene.has(accessor, width) && scene.accessors[accessor].count >= count_;
            return usable ? &scene.accessors[accessor] : nullptr;
        };
        for (std::size_t set = 0; skinned && set < primitive.joints.size(); ++set) {
            const std::pair both{attribute(primitive.joints[set], 4), attribute(primitive.weights[set], 4)};
            if (both.first != nullptr && both.second != nullptr) joints_and_weights_.push_back(both);
        }
        for (const std::size_t target : primitive.target_positions) targets_.push_back(attribute(target, 3));
    }
    on_every_bone_ = joints_and_weights_.empty();

    for (const Accessor* target : targets_) {
        double reach = 0;
        for (std::size_t i = 0; target != nullptr && i < count_; ++i)
            reach = std::max(reach, length(vector_at(*target, i)));
        target_reach_.push_back(reach);
    }
    bound_runs();
}

// Where the vertices cannot be read, or are drawn many times, the corners of their box stray at least as far.
void Body::stand_in_boxes(const Scene& scene, const Primitive& primitive) {
    const std::array<Vec3, 8> corners = bounding_corners(scene, primitive);
    std::vector<Affine> instances = instances_of(scene, scene.nodes[node_]);
    if (instances.empty()) instances.emplace_back();
    Box all;
    for (const Affine& instance : instances) {
        for (const Vec3& corner : corners) all.add(instance * corner);
    }
    std::ranges::copy(all.corners(), std::back_inserter(corners_));
    count_ = corners_.size();
}

Vec3 Body::position(std::size_t vertex) const {
    return positions_ != nullptr ? vector_at(*positions_, vertex) : corners_[vertex];
}

void Body::read_influences(std::size_t vertex, std::vector<Influence>& influences) const {
    influences.clear();
    for (std::size_t bone = 0; on_every_bone_ && bone < bones_.size(); ++bone) influences.push_back({bone, 1});
    for (const auto& [joints, weights] : joints_and_weights_) {
        const auto bones = joints->element<4>(vertex);
        const auto shares = weights->element<4>(vertex);
        for (std::size_t k = 0; k < 4; ++k) {
            if (shares[k] == 0 || !(bones[k] >= 0 && bones[k] < static_cast<float>(bones_.size()))) continue;
            influences.push_back({static_cast<std::size_t>(bones[k]), shares[k]});
        }
    }
}

void Body::bound_runs() {
    std::vector<Box> whole(bones_.size());
    std::vector<Box> in_run(bones_.size());
    std::vector<std::size_t> touched;
    std::vector<Influence> influences;
    for (std::size_t first = 0; first < count_; first += run_length) {
        for (std::size_t vertex = first; vertex < std::min(count_, first + run_length); ++vertex) {
            const Vec3 point = position(vertex);
            if (!std::isfinite(dot(point, point))) continue;
            read_influences(vertex, influences);
            double total = 0;
            for (const auto& [bone, weight] : influences) {
                if (in_run[bone].empty()) touched.push_back(bone);
                in_run[bone].add(point);
                whole[bone].add(point);
                if (weight >= 0.25) bones_[bone].extremes.push_back(point);
                total += std::abs(weight);
            }
            if (!on_every_bone_) heaviest_ = std::max(heaviest_, total);
        }
        for (const std::size_t bone : std::exchange(touched, {})) {
            bones_[bone].runs.emplace_back(first / run_length, std::exchange(in_run[bone], {}).sphere());
            if (std::vector<Vec3>& extremes = bones_[bone].extremes; extremes.size() > 1024)
                extremes = outermost(extremes);
        }
    }
    for (std::size_t bone = 0; bone < bones_.size(); ++bone) {
        if (whole[bone].empty()) continue;
        carriers_.push_back(bone);
        bones_[bone].all = whole[bone].sphere();
        bones_[bone].extremes = outermost(bones_[bone].extremes);
    }
}

double Body::morph_reach(std::span<const double> weights) const {
    double reach = 0;
    for (std::size_t i = 0; i < std::min(weights.size(), targets_.size()); ++i) {
        reach += std::abs(weights[i]) * target_reach_[i];
    }
    return reach;
}

double Body::furthest_in_run(std::size_t run, std::span<const Affine> displacements,
                             std::span<const double> weights) const {
    double furthest = 0;
    std::vector<Influence> influences;
    for (std::size_t vertex = run * run_length; vertex < std::min(count_, (run + 1) * run_length); ++vertex) {
        Vec3 point = position(vertex);
        for (std::size_t i = 0; i < std::min(weights.size(), targets_.size()); ++i) {
            if (weights[i] != 0 && targets_[i] != nullptr)
                add_scaled(point, vector_at(*targets_[i], vertex), weights[i]);
        }
        read_influences(vertex, influences);
        Vec3 moved{};
        for (const auto& [bone, weight] : influences) {
            add_scaled(moved, displacements[bone] * point, weight);
            // With no weights to go by, any one bone may carry the vertex.
            if (on_every_bone_) furthest = std::max(furthest, length(std::exchange(moved, {})));
        }
        furthest = std::max(furthest, length(moved));
    }
    return furthest;
}

std::optional<std::pair<double, std::size_t>> Body::furthest(std::span<const Affine> displacements,
                                                             std::span<const double> weights, double record) const {
    std::optional<std::pair<double, std::size_t>> found;
    const double morphed = morph_reach(weights);
    std::vector<bool> posed;
    for (const std::size_t i : carriers_) {
        const double stretch = displacements[i].stretch();
        const auto may_beat_record = [&](const Sphere& sphere) {
            return heaviest_ * (length(displacements[i] * sphere.centre) + stretch * (sphere.radius + morphed)) >
                   record;
        };
        if (!may_beat_record(bones_[i].all)) continue;
        posed.resize(count_ / run_length + 1);
        for (const auto& [run, sphere] : bones_[i].runs) {
            if (posed[run] || !may_beat_record(sphere)) continue;
            posed[run] = true;
            const double distance = furthest_in_run(run, displacements, weights);
            if (distance > record) found = {record = distance, bones_[i].node};
        }
    }
    return found;
}

std::vector<Body> moving_bodies(const Scene& scene) {
    std::vector<bool> moves(scene.nodes.size());
    for (const Clip& clip : scene.clips) {
        for (const Channel& channel : clip.channels) {
            if (channel.node != none && channel.path < Path::weights) moves[channel.node] = true;
        }
    }
    for (const std::size_t i : scene.parents_first) {
        if (scene.nodes[i].parent != none && moves[scene.nodes[i].parent]) moves[i] = true;
    }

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
