#include "decoder/codec/meshes/uvs.hpp"

#include <cstdlib>

#include "decoder/codec/meshes/positions.hpp"

namespace cubewarp::meshes {
namespace {

// Shares of a length are whole numbers of this, and no guess is more than 64 lengths away.
constexpr int share_bits = 12;
constexpr float whole_share = 1 << share_bits;
constexpr float most_share = 64 * whole_share;

// A triangle this much higher than the one that it is guessed from would only magnify that one's rounding.
constexpr float most_stretch = 8 * whole_share;

// From `start`, by shares of two ways.
Pair moved(const Pair& start, float along, const Pair& edge, float up, const Pair& upward) {
    const auto whole = [](float share) {
        return std::int64_t{static_cast<std::int32_t>(std::max(-most_share, std::min(share, most_share)))};
    };
    const auto part = [&](std::size_t k) {
        const std::int64_t shares = whole(along) * signed_of(edge[k]) + whole(up) * signed_of(upward[k]);
        return start[k] + static_cast<std::uint32_t>((shares + (1 << (share_bits - 1))) >> share_bits);
    };
    return {part(0), part(1)};
}

Pair square_to(const Pair& edge, bool is_leftward) {
    return is_leftward ? Pair{0U - edge[1], edge[0]} : Pair{edge[1], 0U - edge[0]};
}

// These two see only the lowest 16 bits, which is all that a real triangle's sides have, and so cannot overflow.
std::int64_t short_product(std::uint32_t a, std::uint32_t b) {
    return std::int64_t{static_cast<std::int16_t>(a)} * static_cast<std::int16_t>(b);
}

std::int64_t uv_dot(const Pair& a, const Pair& b) {
    return short_product(a[0], b[0]) + short_product(a[1], b[1]);
}

std::int64_t uv_cross(const Pair& a, const Pair& b) {
    return short_product(a[0], b[1]) - short_product(a[1], b[0]);
}

}  // namespace

UvWalk::UvWalk(Workspace& workspace, const ArrayHeader& array)
    : surface_(workspace.surface),
      models_(workspace.models->uvs),
      twins_(workspace, 0),
      guesses_(workspace.guesses),
      cotangents_(workspace.cotangents),
      numbers_(workspace.numbers),
      hints_(workspace.hints),
      is_mirrored_(array.has(is_mirrored)) {}

std::uint32_t UvWalk::image_corner(std::uint32_t vertex) const {
    const Vertex& own = surface_.vertices[vertex];
    if (!is_mirrored_ || guesses_[own.point].choice != mirrors_across || own.twin != nothing) return nothing;
    const std::uint32_t corner = guesses_[own.point].image_corner;
    const std::uint32_t* at = surface_.corner_vertices + corner / 3 * 3;
    return std::max({at[0], at[1], at[2]}) < vertex ? corner : nothing;
}

bool UvWalk::turns_left() {
    if (last_guessed_ == nothing) return turned_left_;
    const Vertex& last = surface_.vertices[last_guessed_];
    const Pair start = uv_of(last.previous);
    const std::int64_t side = uv_cross(way(start, uv_of(last.next)), way(start, uv_of(last_guessed_)));
    if (side != 0) turned_left_ = side > 0;
    return turned_left_;
}

UvGuess UvWalk::guess_for(std::uint32_t vertex) {
    const Vertex& own = surface_.vertices[vertex];
    const std::uint32_t* at = surface_.corner_vertices;
    const Pair start = uv_of(own.previous);
    const Pair end = uv_of(own.next);
    const Pair edge = way(start, end);

    // The triangle behind the gate helps only if no seam runs along that.
    const auto is_at = [&](std::uint32_t corner, const Pair& uv) {
        return std::bit_cast<std::uint64_t>(uv_of(at[corner])) == std::bit_cast<std::uint64_t>(uv);
    };
    const bool is_joined = own.gate != nothing && is_at(own.gate, start) && is_at(after(own.gate), end);
    const Pair onward = is_joined ? way(uv_of(at[before(own.gate)]), start) : Pair{};

    if (const std::uint32_t corner = image_corner(vertex); corner != nothing) {
        // The image's UVs have the right shape, wherever they lie and whichever way round.
        const Pair origin = uv_of(at[after(corner)]);
        const Pair base = way(origin, uv_of(at[before(corner)]));
        const Pair tip = way(origin, uv_of(at[corner]));
        if (const std::int64_t square = uv_dot(base, base); square > 0) {
            const float scale = whole_share / static_cast<float>(square);
            return {moved(start, static_cast<float>(uv_dot(base, tip)) * scale, edge,
                          static_cast<float>(std::abs(uv_cross(base, tip))) * scale,
                          square_to(edge, is_joined ? uv_cross(edge, onward) > 0 : turns_left())),
                    Footing::image};
        }
    }

    // A triangle's base is as many times its height as the two cotangents there add up to. With a gate, the vertex is
    // at the third corner.
    const float at_start = cotangents_[is_joined ? own.first_corner - 1 : before(own.first_corner)];
    const float base = at_start + cotangents_[is_joined ? own.first_corner - 2 : after(own.first_corner)];
    if (base <= 0) return {start, Footing::edge};
    const float scale = whole_share / base;
    if (is_joined) {
        // The way from the vertex behind to the edge, as the texture is stretched there, goes on to the new vertex.
        const float up = (cotangents_[own.gate] + cotangents_[after(own.gate)]) * scale;
        if (up > 0 && up < most_stretch)
            return {moved(start, (at_start + cotangents_[own.gate]) * scale, edge, up, onward), Footing::triangle};
    }
    return {moved(start, at_start * scale, edge, scale, square_to(edge, turns_left())), Footing::edge};
}

}  // namespace cubewarp::meshes
