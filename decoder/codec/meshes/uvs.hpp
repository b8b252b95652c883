// UVs. A vertex's triangle is unfolded beside the one behind its gate, and carries on that one's mapping.
//
// With the cotangents of the angles at both ends of the gate, that takes one division. No product of floats is added to
// anything, so it does not matter whether a compiler would fuse the two, and every decoder makes the same guess.
#pragma once

#include "decoder/codec/meshes/numbers.hpp"

namespace cubewarp::meshes {

struct UvGuess {
    Pair value;
    Footing footing;
};

class UvWalk {
  public:
    // It fills workspace.numbers. The positions and the cotangents must be known.
    UvWalk(Workspace& workspace, const ArrayHeader& array);

    std::uint32_t count() const { return surface_.vertex_count; }

    template <class Coder>
    bool code(Coder& coder, std::uint32_t vertex, std::uint8_t twin_rank) {
        std::uint32_t twin = nothing;
        if (!twins_.code(coder, vertex, twin_rank, twin)) return false;
        const Vertex& own = surface_.vertices[vertex];
        if (twin != nothing) {
            numbers_[vertex] = numbers_[twin];
            hints_[vertex] = hints_[twin];
        } else if (own.next == vertex || own.previous == vertex) {
            code_blind(coder, vertex, std::min(own.next, own.previous));
        } else {
            const auto [guess, footing] = guess_for(vertex);
            const unsigned near = hints_[own.previous].sizes[0] + hints_[own.next].sizes[0];
            Pair off = way(guess, uv_of(vertex));
            // It is expected to be a little under the neighbours' mean, since large misses seldom last.
            PairModels& models = models_.guessed[static_cast<std::size_t>(footing)];
            const unsigned size = coder.pair(models, (3 * near + 4) / 8, off);
            numbers_[vertex] = {guess[0] + off[0], guess[1] + off[1]};
            hints_[vertex] = Hint::of(size);
            last_guessed_ = vertex;
        }
        return true;
    }

  private:
    static Pair way(const Pair& from, const Pair& to) { return {to[0] - from[0], to[1] - from[1]}; }
    Pair uv_of(std::uint32_t vertex) const { return {numbers_[vertex][0], numbers_[vertex][1]}; }

    // For the first two vertices of a chart. `beside` is the vertex itself if it has no earlier neighbour.
    template <class Coder>
    void code_blind(Coder& coder, std::uint32_t vertex, std::uint32_t beside) {
        const std::uint32_t source = std::min(beside, vertex - 1);
        const Pair guess = vertex > 0 ? uv_of(source) : Pair{};
        Numbers& uv = numbers_[vertex];
        const unsigned size = coder.number(models_.blind[beside != vertex ? 1 : 0], guess[0], uv[0]);
        coder.number(models_.second_blind[size], guess[1], uv[1]);
        uv[2] = uv[3] = 0;
        // How far off this was says nothing of how the next guess will do.
        hints_[vertex] = vertex > 0 ? hints_[source] : Hint{};
    }

    UvGuess guess_for(std::uint32_t vertex);
    // The corner at the mirror image of a vertex, if its triangle has all its UVs and is the image of the vertex's.
    std::uint32_t image_corner(std::uint32_t vertex) const;
    // Whether the UVs of the last triangle that was guessed run anticlockwise.
    bool turns_left();

    Surface surface_;
    UvModels& models_;
    TwinWalk twins_;
    const PointGuess* guesses_;
    const float* cotangents_;
    Numbers* numbers_;
    Hint* hints_;
    bool is_mirrored_;
    std::uint32_t last_guessed_ = nothing;
    bool turned_left_ = true;
};

}  // namespace cubewarp::meshes
