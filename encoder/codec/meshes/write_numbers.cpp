#include "encoder/codec/meshes/write_numbers.hpp"

#include <cmath>

#include "decoder/codec/meshes/face_sums.hpp"
#include "decoder/codec/meshes/skin.hpp"
#include "decoder/codec/meshes/uvs.hpp"
#include "encoder/codec/meshes/trial.hpp"

namespace cubewarp::meshes {
namespace {

// A symbol for each element pays, in time as well as bits, once about this share of them are zero.
constexpr double sparse_share = 0.25;

template <class Coder>
void code_numbers(Coder& coder, Workspace& workspace, const ArrayHeader& array, std::uint32_t most) {
    const Numbers* values = workspace.numbers;
    const auto rank_of = [&](std::uint32_t vertex) {
        return twin_rank(workspace.surface, vertex, [&](std::uint32_t twin) { return values[twin] == values[vertex]; });
    };
    if (array.method == Method::unfolded) {
        UvWalk walk(workspace, array);
        for (std::uint32_t i = 0; i < std::min(walk.count(), most); ++i) require(walk.code(coder, i, rank_of(i)));
        return;
    }
    NumberWalk walk(workspace, array);
    for (std::uint32_t i = 0; i < std::min(walk.count(), most); ++i) {
        NumberChoice choice;
        choice.is_zero = values[i] == Numbers{} ? 1 : 0;
        if (array.method != Method::like_points) choice.twin_rank = rank_of(i);
        require(walk.code(coder, i, choice));
    }
}

}  // namespace

double choose_number_method(Workspace& workspace, Role role, bool is_part_mirrored, ArrayHeader& array) {
    const bool is_by_point = role == Role::position_offset;
    const std::span values(workspace.numbers,
                           is_by_point ? workspace.surface.point_count : workspace.surface.vertex_count);
    if (static_cast<double>(std::ranges::count(values, Numbers{})) > sparse_share * static_cast<double>(values.size()))
        array.traits |= is_sparse;

    if (role == Role::uv) find_cotangents(workspace);

    double least = HUGE_VAL;
    const auto consider = [&](Method method, unsigned trait) {
        ArrayHeader tried = array;
        tried.method = method;
        tried.traits |= trait;
        const double bits = bits_of_trial(
            workspace, [&](SymbolPricer& pricer) { code_numbers(pricer, workspace, tried, most_tried_elements); });
        if (bits >= least) return;
        least = bits;
        array = tried;
    };
    consider(is_by_point ? Method::like_points : Method::neighbour, 0);
    if (!is_by_point) consider(Method::parallelogram, 0);
    if (role == Role::uv) consider(Method::unfolded, 0);
    if (role == Role::other && array.width >= 3) consider(array.method, follows_first);
    if (is_part_mirrored && (role == Role::uv || is_by_point))
        consider(is_by_point ? Method::like_points : Method::unfolded, is_mirrored);
    return least;
}

void write_numbers(SymbolWriter& writer, Workspace& workspace, const ArrayHeader& array) {
    code_numbers(writer, workspace, array, nothing);
}

void write_skin(SymbolWriter& writer, Workspace& workspace, const ArrayHeader& array) {
    SkinWalk walk(workspace, array);
    for (std::uint32_t point = 0; point < workspace.surface.point_count; ++point) {
        const Numbers wanted = workspace.numbers[point];
        std::uint8_t kind = blended;
        for (const std::uint8_t copy : {like_to, like_from, like_image}) {
            if (walk.copy_for(point, copy) == wanted) kind = copy;
        }
        Numbers strangers{};
        if (kind == blended) {
            const SkinGuess guess = walk.guess_for(point);
            const auto known = std::span(guess.entries).first(guess.count);
            for (const std::uint32_t influence : wanted) {
                if (influence != 0 && std::ranges::count(known, joint_of(influence), &SkinGuess::Entry::joint) == 0)
                    strangers[kind++ - blended] = influence;
            }
        }
        require(walk.code(writer, point, kind, wanted, strangers) && workspace.numbers[point] == wanted);
    }
}

}  // namespace cubewarp::meshes
