// A vertex may take its value in an array from a twin. That is what makes a seam in the UVs leave the normals smooth.
#pragma once

#include "decoder/codec/meshes/workspace.hpp"

namespace cubewarp::meshes {

class TwinWalk {
  public:
    // Arrays of one `family`, from 0 to 3, learn from one another.
    TwinWalk(Workspace& workspace, unsigned family)
        : vertices_(workspace.surface.vertices),
          habits_(workspace.twin_habits),
          models_(&workspace.models->twin[12 * family]) {}

    // `rank` counts back through the twins, and is 0 for none. Sets `twin` to that vertex, or to nothing.
    template <class Coder>
    bool code(Coder& coder, std::uint32_t vertex, std::uint8_t rank, std::uint32_t& twin) {
        twin = vertices_[vertex].twin;
        if (twin == nothing) return true;
        // A twin that has been like the others in every array so far is soon to differ.
        const unsigned has_several = vertices_[twin].twin != nothing ? 1 : 0;
        coder.symbol(models_[4 * habits_[vertex] + 2 * has_several + last_shared_], rank);
        last_shared_ = rank > 0 ? 1 : 0;
        if (rank == 0) {
            habits_[vertex] = has_differed;
            twin = nothing;
            return true;
        }
        habits_[vertex] = std::max(habits_[vertex], has_shared);
        while (twin != nothing && --rank > 0) twin = vertices_[twin].twin;
        return twin != nothing;
    }

  private:
    static constexpr std::uint8_t has_shared = 1, has_differed = 2;

    const Vertex* vertices_;
    std::uint8_t* habits_;
    SymbolModel* models_;
    unsigned last_shared_ = 0;
};

}  // namespace cubewarp::meshes
