// Every model of a payload. They last from one part to the next, so small parts share their tables.
#pragma once

#include <array>

#include "decoder/codec/meshes/front.hpp"
#include "decoder/codec/meshes/symbols.hpp"

namespace cubewarp::meshes {

template <std::size_t Count>
using ModelList = std::array<SymbolModel, Count>;

// For the size of a number, by the size that is expected.
using SizeModels = ModelList<symbol_count>;

struct FaceModels {
    ModelList<step_contexts> step;
    ModelList<2> far;    // To the left, and to the right.
    ModelList<3> named;  // For a step, a later loose corner, and a first one.
    SymbolModel named_gate;
    ModelList<16> gate;         // By the rank of the last.
    ModelList<9> first_corner;  // By that of the last triangle, and the step.
    ModelList<6> loose;         // By the corner, and whether the last was fresh.
    ModelList<49> seams;        // The last is for loose corners.
    ModelList<3> other_vertex;  // By the corner.
    SymbolModel far_vertex;
    SizeModels place;
};

struct PositionModels {
    std::array<ModelList<16>, 2> guess;  // First by whether the last was exact.
    SymbolModel ring, distance;
    std::array<PairModels, 3> along;  // The surface, by the kind of guess,
    std::array<SizeModels, 3> off;    // and off it.
    SymbolModel first, mirrored_size;
};

struct UvModels {
    std::array<PairModels, 3> guessed;  // By what the guess rests on.
    ModelList<2> blind;                 // Without one: by whether a vertex is beside it,
    SizeModels second_blind;            // and by the size of the first number.
};

// One set for each point's numbers, and one for each vertex's.
struct NumberModels {
    ModelList<4> is_zero;
    std::array<SizeModels, 8> size;  // By how good the guess is, and whether it is the first component.
};

struct SkinModels {
    ModelList<48> kind;
    ModelList<32> is_there;
    SizeModels weight, new_weight;
    SymbolModel joint;
};

struct FrameModels {
    ModelList<32> kind;
    PairModels swing;
    SizeModels roll;
    ModelList<3> direction;
};

struct Models {
    FaceModels faces;
    PositionModels positions;
    ModelList<48> twin;
    UvModels uvs;
    NumberModels points, vertices;
    SkinModels skin;
    FrameModels normals, tangents;

    void reset() { *this = {}; }
};

}  // namespace cubewarp::meshes
