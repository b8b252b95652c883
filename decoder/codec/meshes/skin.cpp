#include "decoder/codec/meshes/skin.hpp"

#include <numeric>
#include <utility>

namespace cubewarp::meshes {

SkinWalk::SkinWalk(Workspace& workspace, const ArrayHeader& array)
    : surface_(workspace.surface),
      models_(workspace.models->skin),
      guesses_(workspace.guesses),
      numbers_(workspace.numbers),
      hints_(workspace.hints),
      total_(array.total) {
    std::iota(image_joints_.begin(), image_joints_.end(), 0);
}

Numbers SkinWalk::copy_for(std::uint32_t point, unsigned kind) const {
    const Neighbours& around = surface_.points[point].around;
    if (kind != like_image) return point > 0 ? numbers_[kind == like_from ? around.from : around.to] : Numbers{};
    Numbers skin{};
    if (guesses_[point].image_corner == nothing) return skin;
    for (const std::uint32_t influence : numbers_[surface_.corner_points[guesses_[point].image_corner]])
        add_influence(skin, influence_of(image_joints_[influence & 255], weight_of(influence)));
    return skin;
}

// Influences of the same weight at a point and at its image are of joints that mirror each other.
void SkinWalk::learn_images(std::uint32_t point) {
    if (guesses_[point].image_corner == nothing) return;
    const Numbers& own = numbers_[point];
    const Numbers& image = numbers_[surface_.corner_points[guesses_[point].image_corner]];
    for (std::size_t i = 0; i < own.size() && own[i] != 0 && weight_of(own[i]) == weight_of(image[i]); ++i) {
        if (i + 1 < own.size() && weight_of(own[i + 1]) == weight_of(own[i])) break;
        image_joints_[image[i] & 255] = static_cast<std::uint16_t>(own[i]);
        image_joints_[own[i] & 255] = static_cast<std::uint16_t>(image[i]);
    }
}

SkinGuess SkinWalk::guess_for(std::uint32_t point) const {
    SkinGuess guess;
    if (point == 0) return guess;
    const Neighbours& around = surface_.points[point].around;
    const auto weight_at = [&](std::uint32_t other, std::uint32_t joint) {
        std::uint32_t weight = 0;
        for (const std::uint32_t influence : numbers_[other])
            weight += weight_of(influence) * (joint_of(influence) == joint ? 1 : 0);
        return static_cast<std::int32_t>(weight);
    };
    // Each of a position's guesses is so many times `from`, `to` and one other neighbour.
    struct Shares {
        std::int8_t from, to, other;
    };
    static constexpr std::array<Shares, sum_guesses> all_shares{
        {{1, 1, -1}, {-1, 1, 1}, {1, -1, 1}, {2, 0, -1}, {0, 2, -1}}};
    const unsigned choice = guesses_[point].choice < sum_guesses ? guesses_[point].choice : 0;
    const Shares shares = all_shares[choice];
    const std::uint32_t third = terms_of(around, choice)[shares.other > 0 ? 1 : 2];
    for (const bool is_to : {false, true}) {
        for (const std::uint32_t influence : numbers_[is_to ? around.to : around.from]) {
            if (influence == 0) break;
            const std::uint32_t joint = joint_of(influence);
            const std::int32_t across = weight_at(is_to ? around.from : around.to, joint);
            if (is_to && across > 0) continue;
            const std::int32_t from = is_to ? 0 : signed_of(weight_of(influence));
            const std::int32_t to = is_to ? signed_of(weight_of(influence)) : across;
            const std::int32_t other = weight_at(third, joint);
            // Weights change smoothly, but level off, so the guess goes only three quarters of the way that the slope
            // would.
            const std::int32_t sloped = shares.from * from + shares.to * to + shares.other * other;
            const std::int32_t weight = (6 * sloped + from + to + 4) / 8;
            guess.entries[guess.count] = {joint, static_cast<std::uint32_t>(std::clamp(weight, 1, 0xFFFF)),
                                          (from > 0 ? 1U : 0U) + (to > 0 ? 2U : 0U) + (other > 0 ? 4U : 0U)};
            if (guess.entries[guess.count].weight > guess.entries[0].weight)
                std::swap(guess.entries[guess.count], guess.entries[0]);
            ++guess.count;
        }
    }
    return guess;
}

SymbolModel& SkinWalk::kind_model(std::uint32_t point) const {
    if (point == 0) return models_.kind[0];
    const Neighbours& around = surface_.points[point].around;
    const unsigned agree = are_equal(numbers_[around.from], numbers_[around.to]) ? 1 : 0;
    const unsigned has_image = guesses_[point].image_corner != nothing ? 1 : 0;
    const unsigned joints = numbers_[around.from][1] == 0 ? 0 : numbers_[around.from][3] == 0 ? 1 : 2;
    return models_.kind[((hints_[point - 1].sizes[1] * 3 + joints) * 2 + agree) * 2 + has_image];
}

}  // namespace cubewarp::meshes
