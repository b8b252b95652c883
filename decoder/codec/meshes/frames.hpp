// Normals and tangents, as small turns from what the faces predict.
//
// The symbols come first, and no context depends on a float. They say which twins share a value, and so which faces are
// smooth with one another. Then the faces are summed, and each vertex is built from its code.
#pragma once

#include "decoder/codec/meshes/twins.hpp"
#include "decoder/codec/tuning.hpp"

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
constexpr std::array<std::array<std::int32_t, 2>, 6> near_swings{{{1, 0}, {0, 1}, {-1, 1}, {-1, 0}, {0, -1}, {1, -1}}};

// A tangent's: turned from the opposite of the prediction, and one step either way. Adding `other_hand` to any kind
// gives it the handedness that is not predicted.
constexpr std::uint8_t reversed = first_own_kind;
constexpr std::uint8_t rolled_up = first_own_kind + 1;
constexpr std::uint8_t rolled_down = first_own_kind + 2;
constexpr std::uint8_t other_hand = 8;

// Each kind's code, before any numbers are read into it.
constexpr auto normal_codes = [] {
    std::array<Numbers, symbol_count> codes{};
    for (unsigned kind = 0; kind < symbol_count; ++kind) codes[kind][3] = kind;
    for (std::size_t i = 0; i < near_swings.size(); ++i) {
        for (std::size_t k = 0; k < 2; ++k)
            codes[first_near_swing + i][k] = static_cast<std::uint32_t>(near_swings[i][k]);
    }
    return codes;
}();

constexpr auto tangent_codes = [] {
    std::array<Numbers, symbol_count> codes{};
    for (unsigned kind = 0; kind < symbol_count; ++kind)
        codes[kind] = {kind % other_hand == rolled_up ? 1U : kind % other_hand == rolled_down ? ~0U : 0U, 0, 0, kind};
    return codes;
}();

class FrameWalk {
  public:
    // It fills workspace.numbers with codes, and workspace.owners and workspace.unturned.
    FrameWalk(Workspace& workspace, const ArrayHeader& array)
        : surface_(workspace.surface),
          is_tangent_(array.storage == Storage::tangent),
          models_(is_tangent_ ? workspace.models->tangents : workspace.models->normals),
          twins_(workspace, is_tangent_ ? 3 : 2),
          plain_codes_(is_tangent_ ? tangent_codes.data() : normal_codes.data()),
          with_numbers_(is_tangent_ ? either_hand * (turned_or_outright | 1 << reversed) : turned_or_outright),
          unturned_kinds_(is_tangent_ ? either_hand * copied_or_outright
                                      : copied_or_outright | 1 << like_mirror_image | unknown_swings),
          codes_(workspace.numbers),
          owners_(workspace.owners),
          unturned_(workspace.unturned) {}

    std::uint32_t count() const { return surface_.vertex_count; }

    template <class Coder>
    bool code(Coder& coder, std::uint32_t vertex, std::uint8_t twin_rank, std::uint8_t kind) {
        std::uint32_t twin = nothing;
        if (!twins_.code(coder, vertex, twin_rank, twin)) return false;
        if (twin != nothing) {
            owners_[vertex] = owners_[twin];
            codes_[vertex] = {};
            if (takes_shortcuts) *unturned_++ = vertex;
        } else {
            owners_[vertex] = vertex;
            const unsigned has_twin = surface_.vertices[vertex].twin != nothing ? 1 : 0;
            coder.symbol(models_.kind[2 * last_groups_ + has_twin], kind);
            if ((with_numbers_ >> kind & 1) != 0) {
                code_numbers(coder, kind, codes_[vertex]);
            } else {
                codes_[vertex] = plain_codes_[kind];
            }
            last_groups_ = (4 * last_groups_ + groups[is_tangent_ ? kind % other_hand : kind]) % 16;
            if (takes_shortcuts) {
                *unturned_ = vertex;
                unturned_ += unturned_kinds_ >> kind & 1;
            }
        }
        if (takes_shortcuts) *unturned_ = nothing;
        return true;
    }

  private:
    static constexpr std::array<std::uint8_t, symbol_count> groups{0, 1, 1, 2, 2, 3, 3, 3,
                                                                   3, 3, 3, 3, 3, 3, 3, 3};  // By kind.
    // Sets of kinds have a bit for each.
    static constexpr unsigned either_hand = 1 | 1 << other_hand;
    static constexpr unsigned turned_or_outright = 1 << turned | 1 << outright;
    static constexpr unsigned copied_or_outright = 1 << like_next | 1 << like_previous | 1 << outright;
    static constexpr unsigned unknown_swings = 0xFFFFU << (first_near_swing + near_swings.size());

    template <class Coder>
    void code_numbers(Coder& coder, std::uint8_t kind, Numbers& code) {
        if (kind % other_hand == outright) {
            for (unsigned k = 0; k < 3; ++k) coder.number(models_.direction[k], last_outright_[k], code[k]);
            last_outright_ = code;
        } else if (is_tangent_) {
            last_size_ = coder.number(models_.roll[last_size_], 0, code[0]);
            code[1] = code[2] = 0;
        } else {
            Pair swing{code[0], code[1]};
            last_size_ = coder.pair(models_.swing, last_size_, swing);
            code = {swing[0], swing[1]};
        }
        code[3] = kind;
    }

    Surface surface_;
    bool is_tangent_;
    FrameModels& models_;
    TwinWalk twins_;
    const Numbers* plain_codes_;
    unsigned with_numbers_, unturned_kinds_;
    Numbers* codes_;
    std::uint32_t* owners_;
    std::uint32_t* unturned_;
    unsigned last_groups_ = 0;  // Of the last two kinds, in two bits each.
    unsigned last_size_ = 0;
    Numbers last_outright_{};
};

// What a code makes of a vertex that is its own owner, once the faces are summed and all earlier vertices are built.
// Each returns false for a kind that the vertex cannot have. The earlier tangents have taken the places of their sums.
[[nodiscard]] bool build_normal(const Workspace& workspace, const ArrayHeader& array, std::uint32_t vertex,
                                const Numbers& code, Direction& normal);
[[nodiscard]] bool build_tangent(const Workspace& workspace, const ArrayHeader& array, std::uint32_t vertex,
                                 const Numbers& code, FaceSum& tangent);

// For a code that is not a turn. `tangent` comes with the handedness that a turn would have.
[[nodiscard]] bool build_unturned_tangent(const Workspace& workspace, std::uint32_t vertex, const Numbers& code,
                                          FaceSum& tangent);

}  // namespace cubewarp::meshes
