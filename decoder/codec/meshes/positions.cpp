#include "decoder/codec/meshes/positions.hpp"

#include <cstdlib>

namespace cubewarp::meshes {
namespace {

// The slope counts only where no product can overflow.
constexpr std::uint32_t slope_range = 1U << 20;

// No real point has more triangles than this worth looking through, and a payload must not choose the time taken.
constexpr unsigned most_corners_searched = 16;

}  // namespace

Slope::Slope(const Numbers* positions, const Neighbours& around) : axes{0, 1, 2} {
    std::array<std::int64_t, 3> a;
    std::array<std::int64_t, 3> b;
    std::uint32_t gate_bits = 0;
    std::uint32_t other_bits = 0;
    for (std::size_t k = 0; k < 3; ++k) {
        const std::uint32_t along = positions[around.to][k] - positions[around.from][k];
        const std::uint32_t back = positions[around.behind][k] - positions[around.from][k];
        a[k] = static_cast<std::int32_t>(along);
        b[k] = static_cast<std::int32_t>(back);
        gate_bits |= magnitude_of(along);
        other_bits |= magnitude_of(back);
    }
    gate_size = static_cast<unsigned>(std::bit_width(gate_bits));
    if ((gate_bits | other_bits) >= slope_range) return;

    const std::array normal{a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]};
    unsigned steepest = std::abs(normal[1]) > std::abs(normal[2]) ? 1 : 2;
    if (std::abs(normal[0]) > std::abs(normal[steepest])) steepest = 0;
    axes = {steepest == 0 ? 1U : 0U, steepest == 2 ? 1U : 2U, steepest};
    normal_ = {normal[axes[0]], normal[axes[1]], normal[axes[2]]};
}

std::uint32_t Slope::rise(std::uint32_t first, std::uint32_t second) const {
    if (normal_[2] == 0 || (magnitude_of(first) | magnitude_of(second)) >= slope_range) return 0;
    const std::int64_t off =
        normal_[0] * static_cast<std::int32_t>(first) + normal_[1] * static_cast<std::int32_t>(second);
    return static_cast<std::uint32_t>(-off / normal_[2]);
}

PositionWalk::PositionWalk(Workspace& workspace, const ArrayHeader& array)
    : array_(array),
      surface_(workspace.surface),
      models_(workspace.models->positions),
      positions_(workspace.positions),
      guesses_(workspace.guesses),
      hints_(workspace.hints),
      earlier_corners_(workspace.earlier_corners) {
    for (std::uint32_t point = 0; point < surface_.point_count; ++point) guesses_[point] = {point, nothing, nothing, 0};
    if (!array.has(is_mirrored)) return;
    for (std::uint32_t corner = 0; corner < 3 * (surface_.has_triangles ? surface_.corner_count / 3 : 0); ++corner) {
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
    if (!has_gate(own.around)) return models_.guess[15];
    const auto is_paired = [&](std::uint32_t other) { return guesses_[other].partner != other ? 1U : 0U; };
    const unsigned paired = is_paired(own.around.from) + 2 * is_paired(own.around.to);
    if (paired > 0) return models_.guess[8 + paired + (guesses_[point - 1].choice >= sum_guesses ? 3 : 0)];

    // The triangle after this one often tells which way the quad lies.
    const std::uint32_t next = own.first_corner + 1;
    unsigned context = 0;
    if (next + 2 < surface_.corner_count) {
        const std::uint32_t third = surface_.corner_points[next + 2];
        context = third == own.around.left ? 1 : third == point + 1 ? 2 : 0;
    }
    // So does which side of the triangle behind is the longest, since that is a diagonal.
    const auto squared_length = [&](std::uint32_t a, std::uint32_t b) {
        std::uint64_t sum = 0;
        for (std::size_t k = 0; k < 3; ++k) {
            const std::uint64_t d = magnitude_of(positions_[a][k] - positions_[b][k]);
            sum += d * d;
        }
        return sum;
    };
    const std::uint64_t gate = squared_length(own.around.from, own.around.to);
    const std::uint64_t at_from = squared_length(own.around.from, own.around.behind);
    const std::uint64_t at_to = squared_length(own.around.to, own.around.behind);
    const unsigned shape = gate >= std::max(at_from, at_to) ? 0 : at_from > at_to ? 1 : 2;
    return models_.guess[context * 3 + shape];
}

}  // namespace cubewarp::meshes
