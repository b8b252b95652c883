#include "decoder/codec/meshes/numbers.hpp"

#include <cmath>

#include "decoder/codec/meshes/positions.hpp"

namespace cubewarp::meshes {
namespace {

// Shares of a length are whole numbers of this.
constexpr int share_bits = 12;
constexpr double whole_share = 1 << share_bits;

// A triangle this much higher than the one that it is guessed from would only magnify that one's rounding.
constexpr std::int64_t most_share = std::int64_t{8} << share_bits;

NumberModels& models_for(Models& models, const ArrayHeader& array) {
    if (array.method == Method::like_points) return models.points;
    return array.width == 2 ? models.uvs : models.vertices;
}

std::int64_t difference(const Numbers& a, const Numbers& b, std::size_t k) {
    return static_cast<std::int32_t>(a[k] - b[k]);
}

// Where two points lie beside an edge: how far along it, and how high above it, both times its squared length.
//
// Coordinates are first cut to 12 bits. Every product is then exact in a double, so it does not matter whether a
// compiler fuses it with a sum, and roots and quotients are the same everywhere.
struct Unfolding {
    Unfolding(const Numbers& start, const Numbers& end, const Numbers& first, const Numbers& second) {
        std::uint32_t bits = 0;
        for (std::size_t k = 0; k < 3; ++k)
            bits |= magnitude_of(end[k] - start[k]) | magnitude_of(first[k] - start[k]) |
                    magnitude_of(second[k] - start[k]);
        const int shift = std::max(0, static_cast<int>(std::bit_width(bits)) - 12);
        std::array<double, 2> squares{};
        for (std::size_t k = 0; k < 3; ++k) {
            const auto edge = static_cast<double>(difference(end, start, k) >> shift);
            const auto a = static_cast<double>(difference(first, start, k) >> shift);
            const auto b = static_cast<double>(difference(second, start, k) >> shift);
            square += edge * edge;
            along = {along[0] + a * edge, along[1] + b * edge};
            squares = {squares[0] + a * a, squares[1] + b * b};
        }
        for (std::size_t i = 0; i < 2; ++i) height[i] = std::sqrt(squares[i] * square - along[i] * along[i]);
    }

    double square = 0;
    std::array<double, 2> along{}, height{};
};

// It is at most 2^38, since a length is at least 1.
std::int64_t share_of(double part, double whole) {
    return static_cast<std::int64_t>(part * whole_share / whole);
}

}  // namespace

NumberWalk::NumberWalk(Workspace& workspace, const ArrayHeader& array)
    : array_(array),
      workspace_(workspace),
      surface_(workspace.surface),
      is_by_point_(array.method == Method::like_points),
      models_(models_for(*workspace.models, array)),
      twins_(workspace, array.width == 2 ? 0 : 1),
      numbers_(workspace.numbers),
      hints_(workspace.hints) {}

unsigned NumberWalk::zero_context(std::uint32_t element) const {
    if (element == 0) return 0;
    const auto is_zero = [&](std::uint32_t other) {
        return numbers_[other != nothing ? other : element - 1] == Numbers{} ? 1U : 0U;
    };
    if (is_by_point_) {
        const Neighbours& around = surface_.points[element].around;
        return is_zero(around.from) + 2 * is_zero(around.to);
    }
    const Beside beside = earlier_beside(surface_, element);
    return is_zero(beside.next) + 2 * is_zero(beside.previous);
}

NumberGuess NumberWalk::guess_for_point(std::uint32_t point) const {
    if (point == 0) return {};
    const Neighbours& around = surface_.points[point].around;
    const PointGuess& how = workspace_.guesses[point];
    if (how.choice >= sum_guesses && array_.has(is_mirrored)) {
        Numbers image = numbers_[surface_.corner_points[how.image_corner]];
        image[array_.axis] = 0U - image[array_.axis];
        return {image, Footing::image, around.from, around.to};
    }
    return {sum_of_neighbours(numbers_, around, how.choice < sum_guesses ? how.choice : 0),
            has_gate(around) ? Footing::triangle : Footing::edge, around.from, around.to};
}

NumberGuess NumberWalk::guess_for_vertex(std::uint32_t vertex) const {
    if (vertex == 0) return {};
    const Beside beside = earlier_beside(surface_, vertex);
    if (beside.next == nothing || beside.previous == nothing) {
        const std::uint32_t known = std::min(beside.next, beside.previous);
        if (known != nothing)
            return {numbers_[known], array_.method == Method::neighbour ? Footing::edge : Footing::little, known};
        return {numbers_[vertex - 1], Footing::little, vertex - 1};
    }
    if (array_.method == Method::neighbour)
        return {numbers_[beside.previous], Footing::triangle, beside.previous, beside.next};

    // The triangle behind the gate helps only if no seam runs along that.
    const std::uint32_t corner = surface_.vertices[vertex].first_corner;
    const std::uint32_t gate = corner % 3 == 2 ? surface_.gates[corner / 3] : nothing;
    const std::uint32_t* at = surface_.corner_vertices;
    const auto is_same = [&](std::uint32_t a, std::uint32_t b) { return a == b || numbers_[a] == numbers_[b]; };
    const bool is_joined =
        gate != nothing && is_same(at[gate], beside.previous) && is_same(at[after(gate)], beside.next);
    const std::uint32_t behind = is_joined ? at[before(gate)] : nothing;
    if (array_.method == Method::unfolded) return guess_uv(vertex, beside, behind);

    NumberGuess guess{numbers_[beside.previous], is_joined ? Footing::triangle : Footing::edge, beside.previous,
                      beside.next};
    if (is_joined) guess.value = parallelogram(numbers_[beside.previous], numbers_[beside.next], numbers_[behind]);
    return guess;
}

NumberGuess NumberWalk::guess_uv(std::uint32_t vertex, const Beside& beside, std::uint32_t behind) const {
    const Numbers& start = numbers_[beside.previous];
    const Numbers& end = numbers_[beside.next];
    const std::array edge{difference(end, start, 0), difference(end, start, 1)};
    NumberGuess guess{start, Footing::edge, beside.previous, beside.next};
    const auto move = [&](std::int64_t along, std::int64_t up, const std::array<std::int64_t, 2>& upward) {
        for (std::size_t k = 0; k < 2; ++k) {
            const std::int64_t shares =
                std::clamp(along, -8 * most_share, 8 * most_share) * edge[k] + std::min(up, 8 * most_share) * upward[k];
            guess.value[k] += static_cast<std::uint32_t>((shares + (1 << (share_bits - 1))) >> share_bits);
        }
    };
    const auto square_to_edge = [&](bool leftward) {
        return leftward ? std::array{-edge[1], edge[0]} : std::array{edge[1], -edge[0]};
    };
    const auto side_of = [&](const Numbers& uv) {
        return static_cast<double>(edge[0] * difference(uv, start, 1) - edge[1] * difference(uv, start, 0));
    };

    const std::uint32_t point = surface_.vertices[vertex].point;
    const PointGuess& how = workspace_.guesses[point];
    if (array_.has(is_mirrored) && how.choice == mirrors_across &&
        surface_.points[point].first_corner == surface_.vertices[vertex].first_corner) {
        // The image's UVs have the right shape, wherever they lie and whichever way round.
        const std::uint32_t* at = surface_.corner_vertices;
        const std::uint32_t corner = how.image_corner;
        if (std::max({at[corner], at[after(corner)], at[before(corner)]}) < vertex) {
            const Numbers& tip = numbers_[at[corner]];
            const Unfolding shape(numbers_[at[after(corner)]], numbers_[at[before(corner)]], tip, tip);
            if (shape.square > 0) {
                const bool leftward = behind != nothing ? side_of(numbers_[behind]) < 0 : turns_left_;
                move(share_of(shape.along[0], shape.square), share_of(shape.height[0], shape.square),
                     square_to_edge(leftward));
                guess.footing = Footing::image;
                return guess;
            }
        }
    }

    const auto position = [&](std::uint32_t other) { return workspace_.positions[surface_.vertices[other].point]; };
    const Unfolding shape(position(beside.previous), position(beside.next), position(vertex),
                          position(behind != nothing ? behind : vertex));
    if (shape.square == 0) return guess;
    const std::int64_t along = share_of(shape.along[0], shape.square);
    if (behind != nothing && shape.height[1] > 0) {
        if (const std::int64_t up = share_of(shape.height[0], shape.height[1]); up < most_share) {
            // The way from `behind` to the edge, as the texture is stretched there, goes on to the new vertex.
            const std::int64_t foot = share_of(shape.along[1], shape.square);
            move(along + (foot * up >> share_bits), up,
                 {difference(start, numbers_[behind], 0), difference(start, numbers_[behind], 1)});
            guess.footing = Footing::triangle;
            return guess;
        }
    }
    move(along, share_of(shape.height[0], shape.square), square_to_edge(turns_left_));
    return guess;
}

void NumberWalk::note_facing(std::uint32_t vertex, const NumberGuess& guess) {
    const Numbers& start = numbers_[guess.first];
    const std::int64_t left = difference(numbers_[guess.second], start, 0) * difference(numbers_[vertex], start, 1);
    const std::int64_t right = difference(numbers_[guess.second], start, 1) * difference(numbers_[vertex], start, 0);
    if (left != right) turns_left_ = left > right;
}

}  // namespace cubewarp::meshes
