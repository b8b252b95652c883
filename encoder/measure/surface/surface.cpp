#include "encoder/measure/surface/surface.hpp"

#include <algorithm>
#include <string>
#include <unordered_map>

#include <cubewarp/error.hpp>

#include "decoder/math/box.hpp"
#include "decoder/scene/instances.hpp"
#include "decoder/scene/triangles.hpp"
#include "encoder/measure/extent.hpp"
#include "encoder/measure/flipbook/flipbook.hpp"

namespace cubewarp {
namespace {

void require_readable(const Scene& scene, std::size_t mesh, const Primitive& primitive) {
    std::vector<std::size_t> used{primitive.position, primitive.indices};
    for (const auto* list : {&primitive.joints, &primitive.weights, &primitive.target_positions})
        used.insert(used.end(), list->begin(), list->end());
    const bool readable = std::ranges::all_of(
        used, [&](std::size_t index) { return index == none || scene.accessors[index].readable(); });
    if (readable && primitive.compressed_by.empty()) return;
    const std::string how =
        primitive.compressed_by.empty() ? "in a way" : "by " + std::string(primitive.compressed_by) + ",";
    const char* fix =
        primitive.compressed_by == "Draco" ? "install libdraco-dev and build Cubewarp again" : "decompress it first";
    throw Error(pointer_to("meshes", mesh), scene.meshes[mesh].label + " is compressed " + how +
                                                " which this build cannot read, so --tolerance cannot pose it; " + fix +
                                                ", or use --pose-error");
}

bool is_finite(const Vec3& point) {
    return std::isfinite(dot(point, point));
}

// Gathers the distinct vertices of a primitive into a part.
class PartBuilder {
  public:
    PartBuilder(const Scene& scene, std::size_t node, const Primitive& primitive)
        : positions_(scene.accessors[primitive.position].read<Float3>()) {
        part.node = node;
        if (const std::size_t skin = scene.nodes[node].skin; skin != none)
            weights_ = SkinWeights(scene, primitive, scene.skins[skin].joints.size(), positions_.size());
        if (!weights_.empty()) part.first_share.push_back(0);
        for (const std::size_t target : primitive.target_positions) {
            const bool usable = scene.has(target, 3) && scene.accessors[target].count >= positions_.size();
            targets_.push_back(usable ? scene.accessors[target].read<Float3>() : std::vector<Float3>());
        }
        part.targets.resize(targets_.size());
        numbers_.assign(positions_.size(), none);
    }

    Surface::Part part;

    bool has(std::size_t vertex) const { return vertex < positions_.size() && is_finite(to_vec3(positions_[vertex])); }

    // Other tools drop triangles that have two corners in one place, and with them vertices that no other has.
    bool draws(const Triangle& triangle) const {
        if (!std::ranges::all_of(triangle, [&](std::size_t vertex) { return has(vertex); })) return false;
        const auto [a, b, c] = triangle;
        return positions_[a] != positions_[b] && positions_[b] != positions_[c] && positions_[c] != positions_[a];
    }

    // Returns its number in the part.
    std::size_t add(std::size_t vertex) {
        if (numbers_[vertex] != none) return numbers_[vertex];
        weights_.read_normalised(vertex, shares_);
        std::string identity;
        const auto note = [&](const auto& value) {
            identity.append(reinterpret_cast<const char*>(&value), sizeof value);
        };
        note(positions_[vertex]);
        for (const JointShare& share : shares_) note(std::array{static_cast<double>(share.joint), share.weight});
        for (const std::vector<Float3>& target : targets_) {
            if (!target.empty()) note(target[vertex]);
        }
        const auto [entry, is_new] = known_.emplace(std::move(identity), part.positions.size());
        if (is_new) {
            part.positions.push_back(to_vec3(positions_[vertex]));
            part.shares.insert(part.shares.end(), shares_.begin(), shares_.end());
            if (!weights_.empty()) part.first_share.push_back(part.shares.size());
            for (std::size_t i = 0; i < targets_.size(); ++i) {
                if (!targets_[i].empty()) part.targets[i].push_back(targets_[i][vertex]);
            }
        }
        return numbers_[vertex] = entry->second;
    }

  private:
    std::vector<Float3> positions_;
    std::vector<std::vector<Float3>> targets_;
    SkinWeights weights_;
    std::vector<JointShare> shares_;
    std::vector<std::size_t> numbers_;
    std::unordered_map<std::string, std::size_t> known_;
};

// Splats are rigid, so none strays further than a corner of their box.
Surface::Part boxed_part(std::size_t node, const Primitive& primitive) {
    Surface::Part part;
    part.node = node;
    const std::array<Vec3, 8> corners = Box(primitive.stated_bounds).corners();
    part.positions.assign(corners.begin(), corners.end());
    return part;
}

// A mesh that is drawn many times counts by the corners of its box in each instance.
Surface::Part instanced_part(const Scene& scene, std::size_t node) {
    Surface::Part part;
    part.node = node;
    const std::array<Vec3, 8> corners = bounding_corners(scene, node);
    for (std::size_t i = 0, count = instance_count(scene, scene.nodes[node]); i < count; ++i) {
        const Affine instance = instance_at(scene, scene.nodes[node], i).transform();
        for (const Vec3& corner : corners) part.positions.push_back(instance * corner);
    }
    return part;
}

}  // namespace

Surface::Surface(const Scene& scene) : scene_(scene), parts_of_node_(scene.nodes.size()) {
    std::vector<bool> flipbooks(scene.meshes.size());
    for (const flipbook::Flipbook& book : flipbook::find_flipbooks(scene).found) flipbooks[book.mesh] = true;
    const Poser at_rest(scene, Clip());
    for (std::size_t index = 0; index < scene.nodes.size(); ++index) {
        const Node& node = scene.nodes[index];
        if (node.mesh == none || !node.shown) continue;
        for (const Primitive& primitive : scene.meshes[node.mesh].primitives) {
            if (primitive.compressed_by == "SPZ" && !primitive.stated_bounds.empty() && node.skin == none) {
                if (!node.instanced()) add_part(boxed_part(index, primitive), at_rest);
                continue;
            }
            require_readable(scene, node.mesh, primitive);
            if (!node.instanced() && scene.has(primitive.position, 3))
                add_primitive(index, primitive, flipbooks[node.mesh], at_rest);
        }
        if (node.instanced()) add_part(instanced_part(scene, index), at_rest);
    }
}

void Surface::add_primitive(std::size_t node, const Primitive& primitive, bool is_flipbook, const Poser& at_rest) {
    PartBuilder builder(scene_, node, primitive);
    builder.part.is_flipbook = is_flipbook;
    const std::vector<std::uint32_t> indices = read_indices(scene_, primitive);
    std::vector<std::array<std::size_t, 3>> triangles;
    for (const Triangle& triangle : list_triangles(primitive.topology, indices)) {
        if (builder.draws(triangle))
            triangles.push_back({builder.add(triangle[0]), builder.add(triangle[1]), builder.add(triangle[2])});
    }
    for (std::size_t i = 0; primitive.topology < Primitive::triangles && i < indices.size(); ++i) {
        if (builder.has(indices[i])) builder.add(indices[i]);
    }

    const std::size_t first = rest_.size();
    add_part(std::move(builder.part), at_rest);
    for (const auto& [i, j, k] : triangles) {
        const Vec3& a = rest_[first + i];
        const Vec3 ab = minus(rest_[first + j], a);
        const Vec3 ac = minus(rest_[first + k], a);
        const double longest = std::max({length(ab), length(ac), length(minus(ab, ac))});
        Face face{a, longest > 0 ? length(cross(ab, ac)) / longest : 0, node};
        add_scaled(face.centre, ab, 1.0 / 3);
        add_scaled(face.centre, ac, 1.0 / 3);
        faces_.push_back(face);
    }
}

void Surface::add_part(Part part, const Poser& at_rest) {
    part.first_point = rest_.size();
    place(part, at_rest, at_rest.weights(part.node), rest_);
    if (!std::ranges::all_of(std::span(rest_).subspan(part.first_point), is_finite))
        throw Error(pointer_to("nodes", part.node),
                    scene_.nodes[part.node].label + " puts a vertex in a place that is not finite");
    part_of_point_.resize(rest_.size(), parts_.size());
    if (!part.is_flipbook) most_targets_ = std::max(most_targets_, part.targets.size());

    parts_of_node_[part.node].push_back(parts_.size());
    for (const JointShare& share : part.shares) {
        std::vector<std::size_t>& carried =
            parts_of_node_[scene_.skins[scene_.nodes[part.node].skin].joints[share.joint]];
        if (carried.empty() || carried.back() != parts_.size()) carried.push_back(parts_.size());
    }
    parts_.push_back(std::move(part));
}

void Surface::place(const Part& part, const Poser& poser, std::span<const double> weights,
                    std::vector<Vec3>& points) const {
    points.insert(points.end(), part.positions.begin(), part.positions.end());
    const std::span placed = std::span(points).last(part.positions.size());
    for (std::size_t i = 0; i < std::min(weights.size(), part.targets.size()); ++i) {
        for (std::size_t vertex = 0; weights[i] != 0 && vertex < part.targets[i].size(); ++vertex)
            add_scaled(placed[vertex], to_vec3(part.targets[i][vertex]), weights[i]);
    }
    if (part.first_share.empty()) {
        const Affine& world = poser.world(part.node);
        for (Vec3& point : placed) point = world * point;
        return;
    }
    const std::vector<Affine> matrices = skin_matrices(scene_.skins[scene_.nodes[part.node].skin],
                                                       [&](std::size_t joint) { return poser.world(joint); });
    for (std::size_t vertex = 0; vertex < placed.size(); ++vertex) {
        Vec3 sum{};
        for (std::size_t i = part.first_share[vertex]; i < part.first_share[vertex + 1]; ++i)
            add_scaled(sum, matrices[part.shares[i].joint] * placed[vertex], part.shares[i].weight);
        placed[vertex] = sum;
    }
}

PosedSurface::PosedSurface(const Surface& surface, const Clip& clip)
    : surface_(surface), poser_(surface.scene(), clip) {
    for (const std::size_t node : poser_.moving())
        changing_.insert(changing_.end(), surface.parts_on(node).begin(), surface.parts_on(node).end());
    std::ranges::sort(changing_);
    changing_.erase(std::unique(changing_.begin(), changing_.end()), changing_.end());
    placed_.resize(changing_.size());
}

void PosedSurface::pose(double seconds) {
    poser_.pose(seconds);
    ++pose_;
    last_part_ = none;
}

void PosedSurface::show_target(std::size_t target) {
    target_weights_.assign(target + 1, 0);
    target_weights_.back() = 1;
    changing_.clear();
    for (std::size_t i = 0; i < surface_.parts().size(); ++i) {
        if (!surface_.parts()[i].is_flipbook && target < surface_.parts()[i].targets.size()) changing_.push_back(i);
    }
    placed_.resize(changing_.size());
    pose(0);
}

std::span<const Vec3> PosedSurface::part(std::size_t index) {
    const Surface::Part& own = surface_.parts()[index];
    const auto found = std::ranges::lower_bound(changing_, index);
    if (found == changing_.end() || *found != index)
        return surface_.rest().subspan(own.first_point, own.positions.size());
    Placed& placed = placed_[static_cast<std::size_t>(found - changing_.begin())];
    if (std::exchange(placed.pose, pose_) != pose_) {
        placed.points.clear();
        surface_.place(own, poser_, target_weights_.empty() ? poser_.weights(own.node) : target_weights_,
                       placed.points);
    }
    return placed.points;
}

const Vec3& PosedSurface::point(std::size_t index) {
    const std::size_t owner = surface_.part_of(index);
    if (owner != last_part_) {
        last_points_ = part(owner);
        last_part_ = owner;
    }
    return last_points_[index - surface_.parts()[owner].first_point];
}

}  // namespace cubewarp
