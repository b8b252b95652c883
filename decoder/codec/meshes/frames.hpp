// Normals and tangents, as small turns from what the faces predict.
//
// The symbols come first, and no context depends on a float. They say which twins share a value, and so which faces are
// smooth with one another. Then the faces are summed, and each vertex is built from its code.
#pragma once

#include "decoder/codec/meshes/twins.hpp"

namespace cubewarp::meshes {

// A code is three numbers and then its kind. These kinds are those of both normals and tangents.
enum FrameKind : std::uint8_t {
    as_predicted,
    like_next,  // The value of a vertex of its first face, which keeps a flat face flat.
    like_previous,
    turned,    // By two numbers for a normal, and one for a tangent.
    outright,  // The direction of three numbers, where there is no prediction to trust.
    first_own_kind,
};

// A normal's own kinds: its mirror image's, mirrored, and then the six nearest turns.
constexpr std::uint8_t like_mirror_image = first_own_kind;
constexpr std::uint8_t first_near_swing = first_own_kind + 1;
constexpr std::array<std::array<std::int8_t, 2>, 6> near_swings{{{1, 0}, {0, 1}, {-1, 1}, {-1, 0}, {0, -1}, {1, -1}}};

// A tangent's: turned from the opposite of the prediction, and one step either way. Adding `other_hand` to any kind
// gives it the handedness that is not predicted.
constexpr std::uint8_t reversed = first_own_kind;
constexpr std::uint8_t rolled_up = first_own_kind + 1;
constexpr std::uint8_t rolled_down = first_own_kind + 2;
constexpr std::uint8_t other_hand = 8;

class FrameWalk {
  public:
    // It fills workspace.numbers with codes, and workspace.owners.
    FrameWalk(Workspace& workspace, const ArrayHeader& array)
        : surface_(workspace.surface),
          is_tangent_(array.storage == Storage::tangent),
          models_(is_tangent_ ? workspace.models->tangents : workspace.models->normals),
          twins_(workspace, is_tangent_ ? 3 : 2),
          codes_(workspace.numbers),
          owners_(workspace.owners),
          hints_(workspace.hints) {}

    std::uint32_t count() const { return surface_.vertex_count; }

    template <class Coder>
    bool code(Coder& coder, std::uint32_t vertex, std::uint8_t twin_rank) {
        std::uint32_t twin = nothing;
        if (!twins_.code(coder, vertex, twin_rank, twin)) return false;
        owners_[vertex] = twin != nothing ? owners_[twin] : vertex;
        if (twin != nothing) {
            hints_[vertex] = hints_[twin];
            return true;
        }

        const Beside beside = earlier_beside(surface_, vertex);
        const Hint none{{no_group, 0}};
        const Hint a = beside.next != nothing ? hints_[beside.next] : none;
        const Hint b = beside.previous != nothing ? hints_[beside.previous] : none;
        Numbers& numbers = codes_[vertex];
        auto kind = static_cast<std::uint8_t>(numbers[3]);
        const bool is_alone =
            surface_.vertices[surface_.points[surface_.vertices[vertex].point].newest_vertex].twin == nothing;
        coder.symbol(models_.kind[2 * (5 * a.sizes[0] + b.sizes[0]) + (is_alone ? 1 : 0)], kind);
        numbers[3] = kind;

        const unsigned plain = is_tangent_ ? kind % other_hand : kind;
        unsigned size = 0;
        if (plain == outright) {
            for (unsigned k = 0; k < 3; ++k) coder.number(models_.direction[k], last_outright_[k], numbers[k]);
            last_outright_ = numbers;
        } else if (plain == turned || (is_tangent_ && plain == reversed)) {
            size = coder.number(models_.turn[std::min(7, (a.sizes[1] + b.sizes[1] + 1) / 2)], 0, numbers[0]);
            if (!is_tangent_) size = std::max(size, coder.number(models_.turn[8 + std::min(7U, size)], 0, numbers[1]));
        }
        hints_[vertex] = {{group_of(plain), static_cast<std::uint8_t>(size)}};
        return true;
    }

  private:
    static constexpr std::uint8_t no_group = 4;

    static std::uint8_t group_of(unsigned kind) {
        constexpr std::array<std::uint8_t, first_own_kind> groups{0, 1, 1, 2, 2};
        return kind < first_own_kind ? groups[kind] : 3;
    }

    const Surface& surface_;
    bool is_tangent_;
    FrameModels& models_;
    TwinWalk twins_;
    Numbers* codes_;
    std::uint32_t* owners_;
    Hint* hints_;  // The group of the kind, and then the size of a turn.
    Numbers last_outright_{};
};

// What a code makes of a vertex that is its own owner, once the faces are summed and all earlier vertices are built.
// Each returns false for a kind that the vertex cannot have.
[[nodiscard]] bool build_normal(const Workspace& workspace, const ArrayHeader& array, std::uint32_t vertex,
                                const Numbers& code, Direction& normal);

// The earlier tangents have taken the places of their sums, with a handedness of 1 or -1.
[[nodiscard]] bool build_tangent(const Workspace& workspace, const ArrayHeader& array, std::uint32_t vertex,
                                 const Numbers& code, FaceSum& tangent);

}  // namespace cubewarp::meshes
