#include "encoder/measure/flipbook/compare_flipbooks.hpp"

#include <algorithm>

#include "encoder/measure/flipbook/vertex_errors.hpp"

namespace cubewarp::wavelet {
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
bool can_play(const Scene& source, const flipbook::Flipbook& book, const Document& document, const Scene& result) {
    if (book.mesh >= result.meshes.size() || result.clips.size() != source.clips.size()) return false;
    const flipbook::Shape shape(document, result, book.mesh);
    if (shape.first_vertex != book.shape.first_vertex || !shape.readable(result)) return false;
    for (std::size_t i = 0; i < shape.normals.size(); ++i) {
        if ((shape.normals[i].base == none) != (book.shape.normals[i].base == none)) return false;
    }
    const std::vector<Primitive>& primitives = result.meshes[book.mesh].primitives;
    return std::ranges::all_of(book.nodes, [&](std::size_t node) {
        if (node >= result.nodes.size() || result.nodes[node].mesh != book.mesh) return false;
        const std::size_t skin = result.nodes[node].skin;
        return std::ranges::all_of(primitives, [&](const Primitive& primitive) {
            return skin == none ? primitive.joints.empty()
                                : is_bound_soundly(result, primitive, result.skins[skin].joints.size());
        });
    });
}

}  // namespace

Report::CodedFlipbook describe_flipbook(const Scene& source, const flipbook::Flipbook& book) {
    Report::CodedFlipbook entry;
    entry.mesh = book.mesh;
    entry.vertices = book.shape.vertex_count();
    entry.frames = book.target_count;
    entry.label = source.meshes[book.mesh].label;
    entry.diagonal = book.diagonal;
    return entry;
}

void measure_flipbook(const Scene& source, const flipbook::Flipbook& book, const Document& result,
                      Report::CodedFlipbook& entry, const Workers& workers) {
    const flipbook::VertexErrors strays = measure_vertices(source, book, result, workers);
    entry.largest = strays.largest();
    entry.kg_percent = strays.kg_percent;
    if (book.shape.morphs_normals()) entry.normal_degrees = strays.normal_degrees;
}

std::vector<std::string> compare_flipbooks(const Document& source, const Document& result, Report& report,
                                           const Workers& workers) {
    const Scene before(source);
    const flipbook::Flipbooks books = flipbook::find_flipbooks(source, before);
    if (books.found.empty()) return {};
    const Scene after(result);
    std::vector<std::string> unmatched;
    for (const flipbook::Flipbook& book : books.found) {
        if (can_play(before, book, result, after)) {
            measure_flipbook(before, book, result, report.flipbooks.emplace_back(describe_flipbook(before, book)),
                             workers);
        } else {
            unmatched.push_back(before.meshes[book.mesh].label);
        }
    }
    return unmatched;
}

}  // namespace cubewarp::wavelet
