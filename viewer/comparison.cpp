#include "viewer/comparison.hpp"

#include <algorithm>

#include "decoder/gltf/printable.hpp"
#include "decoder/math/frame.hpp"

namespace cubewarp::viewer {
namespace {

// Cubewarp keeps every index and the order of vertices, so a match is the same primitive on the same node. A
// fitted skin is on a new child of that node.
template <class Measure>
ErrorMap measure_items(const Model& source, const Model& result, Measure measure) {
    std::map<std::pair<std::size_t, std::size_t>, const Item*> originals;  // By node and primitive.
    for (const Item& item : source.items) originals[{item.node, item.primitive}] = &item;
    ErrorMap errors;
    std::size_t matched = 0;
    for (const Item& item : result.items) {
        const Node& node = result.scene.nodes[item.node];
        const bool fitted = node.skin != none && item.node >= source.scene.nodes.size();
        const Item* original = originals[{fitted ? node.parent : item.node, item.primitive}];
        const bool matches = original != nullptr && source.vertex_count(*original) == result.vertex_count(item);
        errors.by_item.push_back(matches ? measure(*original, item) : std::vector<float>());
        for (const float error : errors.by_item.back()) errors.largest = std::max(errors.largest, error);
        if (!errors.by_item.back().empty()) ++errors.compared;
        if (matches) ++matched;
    }
    errors.unmatched = std::max(source.items.size(), result.items.size()) - matched;
    return errors;
}

}  // namespace

std::string ErrorMap::summary(std::string_view unit) const {
    if (compared == 0) return unmatched > 0 ? "unknown, since the models do not match" : "nothing to compare";
    const std::string rest = unmatched > 0 ? ", with " + with_commas(unmatched) + " unmatched parts left out" : "";
    return significant(largest) + std::string(unit) + rest;
}

ErrorMap frame_errors(const Model& source, const Model& result) {
    return measure_items(source, result, [&](const Item& before, const Item& after) {
        const auto frames_of = [](const Model& model, const Item& item) {
            const auto& table = model.gltf_primitive(item).attributes;
            return std::pair(model.attribute(item, table, "NORMAL", 3), model.attribute(item, table, "TANGENT", 4));
        };
        const auto [old_normals, old_tangents] = frames_of(source, before);
        const auto [new_normals, new_tangents] = frames_of(result, after);
        const bool has_frames =
            old_normals != nullptr && old_tangents != nullptr && new_normals != nullptr && new_tangents != nullptr;
        std::vector<float> degrees(has_frames ? old_normals->count : 0);
        for (std::size_t i = 0; i < degrees.size(); ++i) {
            const SourceFrame a = orthonormal_frame(old_normals->element<3>(i), old_tangents->element<4>(i));
            const SourceFrame b = orthonormal_frame(new_normals->element<3>(i), new_tangents->element<4>(i));
            degrees[i] =
                static_cast<float>(std::max(vector_degrees(a.normal, b.normal), vector_degrees(a.tangent, b.tangent)));
        }
        return degrees;
    });
}

ErrorMap position_errors(const Model& source, const Pose& source_pose, const Model& result, const Pose& result_pose) {
    ErrorMap errors = measure_items(source, result, [&](const Item& before, const Item& after) {
        const std::vector<glm::vec3> a = posed_vertices(source, before, source_pose);
        const std::vector<glm::vec3> b = posed_vertices(result, after, result_pose);
        std::vector<float> distances(a.size() == b.size() ? a.size() : 0);
        for (std::size_t i = 0; i < distances.size(); ++i) distances[i] = glm::distance(a[i], b[i]);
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
