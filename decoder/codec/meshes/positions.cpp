#include "decoder/codec/meshes/positions.hpp"

#include <cstdlib>

namespace cubewarp::meshes {
namespace {

// No real point has more triangles than this worth looking through, and a payload must not choose the time taken.
constexpr unsigned most_corners_searched = 16;

// A slope sees only the lowest 16 bits of a difference, which is all that most have. So no product can overflow.
std::int64_t short_way(std::uint32_t from, std::uint32_t to) {
    return static_cast<std::int16_t>(to - from);
}

}  // namespace

Slope::Slope(const Numbers* positions, const Neighbours& around) {
    const Numbers& from = positions[around.from];
    const Numbers& to = positions[around.to];
    const Numbers& behind = positions[around.behind];
    const std::array a{short_way(from[0], to[0]), short_way(from[1], to[1]), short_way(from[2], to[2])};
    const std::array b{short_way(from[0], behind[0]), short_way(from[1], behind[1]), short_way(from[2], behind[2])};

    // Looking the axes up takes no branch, which no processor could predict.
    const std::array normal{a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]};
    const std::array steepness{std::abs(normal[0]), std::abs(normal[1]), std::abs(normal[2])};
    static constexpr std::array<std::array<unsigned, 3>, 4> orders{{{0, 1, 2}, {0, 2, 1}, {1, 2, 0}, {1, 2, 0}}};
    const auto is_steeper = [&](std::size_t i, std::size_t k) {
        return static_cast<unsigned>(steepness[i] > steepness[k]);
    };
    axes = orders[is_steeper(1, 2) + 2 * (is_steeper(0, 1) & is_steeper(0, 2))];
    normal_ = {normal[axes[0]], normal[axes[1]], normal[axes[2]]};
}

std::uint32_t Slope::rise(const Pair& along) const {
    if (normal_[2] == 0) return 0;
    const std::int64_t off = normal_[0] * short_way(0, along[0]) + normal_[1] * short_way(0, along[1]);
    return static_cast<std::uint32_t>(-off / normal_[2]);
}

PositionWalk::PositionWalk(Workspace& workspace, const ArrayHeader& array)
    : surface_(workspace.surface),
      models_(workspace.models->positions),
      positions_(workspace.positions),
      guesses_(workspace.guesses),
      hints_(workspace.hints),
      earlier_corners_(workspace.earlier_corners),
      is_mirrored_(array.has(is_mirrored)) {
    for (std::size_t k = 0; k < 3; ++k) {
        mirror_flips_[k] = k == array.axis ? ~0U : 0;
        mirror_sums_[k] = k == array.axis ? array.mirror_sum + 1 : 0;
    }
    for (std::uint32_t point = 0; point < surface_.point_count; ++point) guesses_[point] = {point, nothing, nothing, 0};
    if (!is_mirrored_ || !surface_.has_triangles) return;
    for (std::uint32_t corner = 0; corner < surface_.corner_count; ++corner) {
        std::uint32_t& last = guesses_[surface_.corner_points[corner]].last_corner;
        workspace.earlier_corners[corner] = last;
        last = corner;
    }
}

std::uint32_t PositionWalk::image_corner(std::uint32_t point, const PositionChoice& choice) const {
    if (choice.guess == mirrors_named)
        return choice.image < point ? surface_.points[choice.image].first_corner : nothing;

    // A mirror turns a triangle over, so the image of the new one runs `from`, `to`, and then the point.
    const Neighbours& around = surface_.points[point].around;
    const std::uint32_t* at = surface_.corner_points;
    const std::uint32_t to = guesses_[around.to].partner;
    unsigned rank = choice.rank;
    std::uint32_t corner = guesses_[guesses_[around.from].partner].last_corner;
    for (unsigned searched = 0; corner != nothing && searched < most_corners_searched; ++searched) {
        const std::uint32_t third = at[before(corner)];
        if (choice.guess == mirrors_across && at[after(corner)] == to) return third < point ? before(corner) : nothing;
        if (choice.guess == mirrors_beside && third < point && guesses_[third].partner == third && rank-- == 0)
            return before(corner);
        corner = earlier_corners_[corner];
    }
    return nothing;
}

SymbolModel& PositionWalk::guess_model(std::uint32_t point) const {
    const Point& own = surface_.points[point];
    ModelList<16>& models = models_.guess[last_exact_ ? 1 : 0];
    if (!has_gate(own.around)) return models[15];
    if (is_mirrored_) {
        const auto is_paired = [&](std::uint32_t other) { return guesses_[other].partner != other ? 1U : 0U; };
        const unsigned paired = is_paired(own.around.from) + 2 * is_paired(own.around.to);
        if (paired > 0) return models[8 + paired + (last_guess_ >= sum_guesses ? 3 : 0)];
    }

    // The triangle after this one often tells which way the quad lies, and so does the last guess.
    const std::uint32_t third = surface_.corner_points[own.first_corner + 3];
    const unsigned ahead = (third == own.around.left ? 1 : 0) + (third == point + 1 ? 2 : 0);
    return models[3 * ahead + std::min<unsigned>(last_guess_, 2)];
}

}  // namespace cubewarp::meshes
