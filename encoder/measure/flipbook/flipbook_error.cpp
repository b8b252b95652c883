#include "encoder/measure/flipbook/flipbook_error.hpp"

#include <algorithm>

#include "encoder/measure/flipbook/vertex_errors.hpp"

namespace cubewarp {
namespace {

bool is_bound_soundly(const Scene& scene, const Primitive& primitive, std::size_t joint_count) {
    if (primitive.joints.size() != 1 || primitive.position == none) return false;
    for (const std::size_t index : {primitive.joints[0], primitive.weights[0]}) {
        if (!scene.has(index, 4) || scene.accessors[index].count != scene.accessors[primitive.position].count)
            return false;
    }
    return std::ranges::all_of(scene.accessors[primitive.joints[0]].read<float>(),
                               [&](float joint) { return joint >= 0 && joint < static_cast<float>(joint_count); });
}

// Vertices have no names, so the mesh, its nodes and its clips must all be where they were.
bool can_play(const Scene& source, const flipbook::Flipbook& book, const Scene& result,
              const flipbook::VertexMeter& meter) {
    if (book.mesh >= result.meshes.size() || result.clips.size() != source.clips.size()) return false;
    const flipbook::Shape shape(result, book.mesh);
    if (shape.first_vertex != book.shape.first_vertex || !shape.readable(result)) return false;
    for (std::size_t i = 0; i < shape.normals.size(); ++i) {
        if ((shape.normals[i].base == none) != (book.shape.normals[i].base == none)) return false;
    }
    const std::vector<Primitive>& primitives = result.meshes[book.mesh].primitives;
    return std::ranges::all_of(book.nodes, [&](std::size_t node) {
        const std::size_t shown = meter.result_node(node);
        if (shown == none) return false;
        const std::size_t skin = result.nodes[shown].skin;
        return std::ranges::all_of(primitives, [&](const Primitive& primitive) {
            return skin == none ? primitive.joints.empty()
                                : is_bound_soundly(result, primitive, result.skins[skin].joints.size());
        });
    });
}

}  // namespace

void measure_flipbooks(const Scene& source, const Scene& result, const Workers& workers, Measurements& measurements) {
    const std::vector<flipbook::Flipbook> books = flipbook::find_flipbooks(source).found;
    if (books.empty()) return;
    const flipbook::VertexMeter meter(source, result);
    for (const flipbook::Flipbook& book : books) {
        const Place place{.mesh = book.mesh};
        if (!can_play(source, book, result, meter)) {
            measurements.list.push_back({.topic = Topic::flipbook_positions, .mesh = book.mesh, .unmatched = {place}});
            continue;
        }
        const flipbook::VertexErrors errors = meter.measure(book, workers);
        const std::size_t vertices = book.shape.vertex_count();
        Json facts{{"vertices", vertices},
                   {"frames", book.target_count},
                   {"diagonal", book.diagonal},
                   {"largest_distance_at_frames", errors.at_frames},
                   {"kg_percent", errors.kg_percent}};
        const ErrorStats positions{errors.largest(), 0, vertices * book.target_count, place};
        measurements.list.push_back(
            {Topic::flipbook_positions, book.mesh, positions, book.diagonal, {}, std::move(facts)});

        // Normals that neither targets nor joints turn are static frames, and are measured as those.
        if (!book.shape.morphs_normals() && result.nodes[meter.result_node(book.nodes.front())].skin == none) continue;
        const ErrorStats normals{errors.normal_degrees, errors.normal_degrees_sum, errors.normal_count, place};
        measurements.list.push_back({Topic::flipbook_normals, book.mesh, normals});
    }
}

}  // namespace cubewarp
