#include "decoder/codec/meshes/models.hpp"

#include <span>

#include "decoder/codec/meshes/positions.hpp"

namespace cubewarp::meshes {
namespace {

void make_even(std::span<SymbolModel> models, unsigned used) {
    std::fill(models.begin(), models.end(), SymbolModel::even(used));
}

}  // namespace

void Models::reset() {
    SizeModels sizes;
    for (unsigned size = 0; size < symbol_count; ++size) sizes[size] = SymbolModel::peaked(size);
    const SymbolModel any = SymbolModel::even(symbol_count);
    const SymbolModel& small = sizes[0];

    faces.step.fill(sizes[1]);
    faces.far.fill(small);
    faces.named.fill(any);
    faces.named_gate = faces.far_vertex = any;
    faces.gate.fill(small);
    make_even(faces.first_corner, 3);
    make_even(faces.loose, 2);
    make_even(faces.seams, 8);
    faces.other_vertex.fill(small);
    faces.place = sizes;

    make_even(positions.guess, guess_count);
    positions.ring = positions.distance = any;
    positions.size.fill(sizes);
    positions.mirrored_size.fill(small);
    twin.fill(small);

    for (NumberModels* models : {&uvs, &points, &vertices}) {
        make_even(models->is_zero, 2);
        models->size.fill(sizes);
    }

    make_even(skin.kind, 5);
    make_even(skin.is_there, 2);
    skin.weight = skin.new_weight = sizes;
    skin.joint = any;

    for (FrameModels* models : {&normals, &tangents}) {
        models->kind.fill(any);
        models->turn = sizes;
        models->direction.fill(any);
    }
}

}  // namespace cubewarp::meshes
