// Prices a way of coding an array without writing it, so that the cheapest of several can be chosen.
#pragma once

#include <utility>

#include "decoder/codec/meshes/workspace.hpp"
#include "encoder/codec/meshes/symbol_writer.hpp"

namespace cubewarp::meshes {

// A trial codes no more elements than this, from the first on.
constexpr std::uint32_t most_tried_elements = 4096;

// Calls `code(pricer)`, with unused models, and then puts back the models and what the twins have learnt.
template <class Code>
double bits_of_trial(Workspace& workspace, Code code) {
    const Models models = std::exchange(*workspace.models, {});
    const std::vector<std::uint8_t> habits(
        workspace.twin_habits, workspace.twin_habits + std::min(workspace.surface.vertex_count, most_tried_elements));
    SymbolPricer pricer;
    code(pricer);
    *workspace.models = models;
    std::ranges::copy(habits, workspace.twin_habits);
    return pricer.bits;
}

// How far back among the twins of a vertex the first one is that `matches`, or 0 if no symbol can reach one.
template <class Matches>
std::uint8_t twin_rank(const Surface& surface, std::uint32_t vertex, Matches matches) {
    std::uint32_t twin = surface.vertices[vertex].twin;
    for (std::uint8_t rank = 1; twin != nothing && rank < symbol_count; ++rank, twin = surface.vertices[twin].twin) {
        if (matches(twin)) return rank;
    }
    return 0;
}

}  // namespace cubewarp::meshes
