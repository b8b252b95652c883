#include "viewer/comparison.hpp"

#include <algorithm>

#include "decoder/gltf/printable.hpp"
#include "decoder/math/frame.hpp"
#include "decoder/pairing/faces.hpp"

namespace cubewarp::viewer {
namespace {

// A fitted skin keeps the order of vertices, but has positions of its own.
std::shared_ptr<const VertexPairing> pair_items(const PrimitiveOf& source, const PrimitiveOf& result, double size,
                                                bool is_fitted) {
    if (has_same_indices(source, result) && (is_fitted || has_same_values(source.positions(), result.positions()))) {
        auto by_index = std::make_shared<VertexPairing>();
        for (std::uint32_t i = 0; i < source.positions().count; ++i) by_index->pairs.emplace_back(i, i);
        return by_index;
    }
    std::optional<VertexPairing> found = pair_vertices(source, result, size);
    return found ? std::make_shared<const VertexPairing>(std::move(*found)) : nullptr;
}

// measure(original, item) gives the item's errors.
template <class Measure>
ErrorMap measure_items(const Model& source, const Model& result, std::span<const Original> originals, Measure measure) {
    assert(originals.size() == result.items.size());
    ErrorMap errors;
    std::size_t matched = 0;
    for (std::size_t i = 0; i < originals.size(); ++i) {
        const bool matches = originals[i].item != nullptr;
        errors.by_item.push_back(matches ? measure(originals[i], result.items[i]) : std::vector<float>());
        for (const float error : errors.by_item.back()) errors.largest = std::max(errors.largest, error);
        if (!errors.by_item.back().empty()) ++errors.compared;
        if (matches) ++matched;
    }
    errors.unmatched = std::max(source.items.size(), result.items.size()) - matched;
    return errors;
}

}  // namespace

// Cubewarp keeps every index of a node or a primitive, so a match is the same primitive on the same node. A fitted skin
// is on a new child of that node.
std::vector<Original> find_originals(const Model& source, const Model& result) {
    std::map<std::pair<std::size_t, std::size_t>, const Item*> by_place;  // By node and primitive.
    for (const Item& item : source.items) by_place[{item.node, item.primitive}] = &item;
    std::map<std::size_t, double> sizes;  // By mesh.
    std::map<std::pair<const Primitive*, const Primitive*>, std::shared_ptr<const VertexPairing>> pairings;
    std::vector<Original> originals;
    for (const Item& item : result.items) {
        Original& original = originals.emplace_back();
        const Node& node = result.scene.nodes[item.node];
        const bool fitted = node.skin != none && item.node >= source.scene.nodes.size();
        const Item* other = by_place[{fitted ? node.parent : item.node, item.primitive}];
        if (other == nullptr) continue;
        if (!sizes.contains(other->mesh)) sizes[other->mesh] = size_of_mesh(source.scene, other->mesh);
        const PrimitiveOf before{source.scene, source.primitive(*other)};
        const PrimitiveOf after{result.scene, result.primitive(item)};
        const auto [known, is_new] = pairings.try_emplace({&before.primitive, &after.primitive});
        if (is_new) known->second = pair_items(before, after, sizes[other->mesh], fitted);
        if (known->second) original = {other, known->second};
    }
    return originals;
}

std::string ErrorMap::summary(std::string_view unit) const {
    if (compared == 0) return unmatched > 0 ? "unknown, since the models do not match" : "nothing to compare";
    const std::string rest = unmatched > 0 ? ", with " + with_commas(unmatched) + " unmatched parts left out" : "";
    return significant(largest) + std::string(unit) + rest;
}

ErrorMap frame_errors(const Model& source, const Model& result, std::span<const Original> originals) {
    return measure_items(source, result, originals, [&](const Original& before, const Item& after) {
        const auto frames_of = [](const Model& model, const Item& item) {
            const auto& table = model.gltf_primitive(item).attributes;
            return std::pair(model.attribute(item, table, "NORMAL", 3), model.attribute(item, table, "TANGENT", 4));
        };
        const auto [old_normals, old_tangents] = frames_of(source, *before.item);
        const auto [new_normals, new_tangents] = frames_of(result, after);
        if (old_normals == nullptr || new_normals == nullptr) return std::vector<float>();
        const bool has_tangents = old_tangents != nullptr && new_tangents != nullptr;
        const auto frame_at = [&](const Accessor* normals, const Accessor* tangents, std::size_t i) {
            return orthonormal_frame(normals->element<3>(i), has_tangents ? tangents->element<4>(i) : Quat{});
        };
        std::vector<float> degrees(new_normals->count);
        for (const auto& [from, to] : before.vertices->pairs) {
            const SourceFrame a = frame_at(old_normals, old_tangents, from);
            const SourceFrame b = frame_at(new_normals, new_tangents, to);
            const double tangent_degrees = has_tangents ? vector_degrees(a.tangent, b.tangent) : 0;
            degrees[to] = std::max({degrees[to], static_cast<float>(vector_degrees(a.normal, b.normal)),
                                    static_cast<float>(tangent_degrees)});
        }
        return degrees;
    });
}

ErrorMap position_errors(const Model& source, const Pose& source_pose, const Model& result, const Pose& result_pose,
                         std::span<const Original> originals) {
    ErrorMap errors = measure_items(source, result, originals, [&](const Original& before, const Item& after) {
        // These list the vertices of each instance in turn.
        const std::vector<glm::vec3> a = posed_vertices(source, *before.item, source_pose);
        const std::vector<glm::vec3> b = posed_vertices(result, after, result_pose);
        const std::size_t old_count = source.vertex_count(*before.item);
        const std::size_t new_count = result.vertex_count(after);
        const bool has_same_instances = !a.empty() && !b.empty() && a.size() / old_count == b.size() / new_count;
        std::vector<float> distances(has_same_instances ? b.size() : 0);
        for (std::size_t instance = 0; instance * new_count < distances.size(); ++instance) {
            for (const auto& [from, to] : before.vertices->pairs) {
                const std::size_t i = instance * new_count + to;
                distances[i] = std::max(distances[i], glm::distance(a[instance * old_count + from], b[i]));
            }
        }
        return distances;
    });
    if (!result.items.empty()) return errors;

    // A skeleton without a mesh.
    for (std::size_t node = 0; node < result_pose.world.size(); ++node) {
        const bool matches =
            node < source_pose.world.size() && source.scene.nodes[node].name == result.scene.nodes[node].name;
        if (!matches) {
            ++errors.unmatched;
            continue;
        }
        ++errors.compared;
        errors.largest =
            std::max(errors.largest, glm::distance(source_pose.world[node][3], result_pose.world[node][3]));
    }
    return errors;
}

}  // namespace cubewarp::viewer
