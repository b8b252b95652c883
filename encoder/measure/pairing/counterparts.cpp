#include "encoder/measure/pairing/counterparts.hpp"

#include "decoder/pairing/faces.hpp"
#include "encoder/measure/pairing/conversion.hpp"

namespace cubewarp {
namespace {

// Of the mesh's diagonal. Rounding hardly moves a primitive's centre, but dropping its collapsed faces does.
constexpr double farthest_centre = 0.05;

// Each is tried in full, so this bounds the time where many primitives are alike and in one place.
constexpr std::size_t most_counterparts = 8;

// The mean of the faces' corners. Unlike a box's centre, it is the same point in whichever space the vertices are.
std::pair<Vec3, std::size_t> centre_and_face_count(const PrimitiveOf& owner) {
    const Faces faces(owner);
    const auto corners = static_cast<double>(faces.corners * faces.list.size());
    Vec3 centre{};
    for (const Triangle& face : faces.list) {
        for (std::size_t k = 0; k < faces.corners; ++k)
            add_scaled(centre, to_vec3(owner.positions().element<3>(face[k])), 1 / corners);
    }
    return {centre, faces.list.size()};
}

}  // namespace

bool has_vertices(const Scene& scene, const Primitive& primitive) {
    return primitive.compressed_by.empty() && scene.has(primitive.position, 3) &&
           (primitive.indices == none || scene.has(primitive.indices, 1));
}

Counterparts::Counterparts(const Scene& source, const Scene& result)
    : source_(source),
      result_(result),
      match_(match_scenes(source, result)),
      has_same_meshes_(match_.same_nodes &&
                       std::ranges::equal(source.nodes, result.nodes, {}, &Node::mesh, &Node::mesh)),
      nodes_(source.meshes.size(), none) {
    for (std::size_t node = source.nodes.size(); node-- > 0;) {
        if (source.nodes[node].mesh != none) nodes_[source.nodes[node].mesh] = node;
    }
}

bool Counterparts::has_same_joints(std::size_t source_node, std::size_t result_node) const {
    const std::size_t own = source_.nodes[source_node].skin;
    const std::size_t other = result_.nodes[result_node].skin;
    if (own == none || other == none) return own == other;
    return std::ranges::equal(source_.skins[own].joints, result_.skins[other].joints,
                              [&](std::size_t a, std::size_t b) { return match_.nodes[a] == b; });
}

std::optional<Counterpart> Counterparts::at_same_index(PrimitiveId id) const {
    if (id.mesh >= result_.meshes.size() || id.primitive >= result_.meshes[id.mesh].primitives.size() ||
        !has_vertices(result_, result_.meshes[id.mesh].primitives[id.primitive]))
        return std::nullopt;
    const std::size_t node = nodes_[id.mesh];
    return Counterpart{id, {}, node == none || !match_.same_nodes || has_same_joints(node, node)};
}

std::optional<Counterpart> Counterparts::in_same_place(PrimitiveId id) const {
    return has_same_meshes_ ? at_same_index(id) : std::nullopt;
}

void Counterparts::list_drawn() {
    std::map<PrimitiveId, std::pair<Vec3, std::size_t>> known;
    for (std::size_t node = 0; node < result_.nodes.size(); ++node) {
        const std::size_t mesh = result_.nodes[node].mesh;
        for (std::size_t i = 0; mesh != none && i < result_.meshes[mesh].primitives.size(); ++i) {
            const Primitive& primitive = result_.meshes[mesh].primitives[i];
            if (!has_vertices(result_, primitive)) continue;
            const auto [entry, is_new] = known.try_emplace({mesh, i});
            if (is_new) entry->second = centre_and_face_count({result_, primitive});
            const Vec3 centre = mesh_placement(result_, node) * entry->second.first;
            if (!std::isfinite(dot(centre, centre))) continue;
            centres_.push_back(centre);
            drawn_.push_back({{mesh, i}, node, entry->second.second});
        }
    }
    tree_.emplace(centres_);
}

std::vector<Counterpart> Counterparts::drawn_nearby(PrimitiveId id, double mesh_size) {
    const std::size_t node = nodes_[id.mesh];
    if (node == none) return {};
    if (!tree_) list_drawn();
    const Affine placement = mesh_placement(source_, node);
    const auto own = centre_and_face_count({source_, source_.meshes[id.mesh].primitives[id.primitive]});
    const double radius = farthest_centre * mesh_size * placement.stretch();
    std::vector<Counterpart> found;
    tree_->search(placement * own.first, radius, [&](std::size_t i, double /*distance*/) {
        const Drawn& other = drawn_[i];
        // Tools drop faces, such as those that join the parts of a strip, but add none.
        if (other.faces <= own.second && 2 * other.faces >= own.second) {
            found.push_back({other.id, conversion_between(placement, mesh_placement(result_, other.node)),
                             has_same_joints(node, other.node)});
        }
        return found.size() > most_counterparts ? 0 : radius;
    });
    if (found.size() > most_counterparts) found.clear();
    return found;
}

}  // namespace cubewarp
