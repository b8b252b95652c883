// Positions. Each point says which of a few guesses it is nearest to, and how far it is from that.
//
// Most meshes are modelled as quads, and the right guess completes one. Most characters are symmetric too, and then the
// right guess for half the points is the mirror image of an earlier one. It is all whole numbers, so decoders agree.
#pragma once

#include "decoder/codec/meshes/workspace.hpp"

namespace cubewarp::meshes {

// The first guesses are sums of the neighbours: see terms_of().
constexpr std::uint8_t first_straight_guess = 3;
constexpr std::uint8_t sum_guesses = 5;
// The others mirror a point:
constexpr std::uint8_t mirrors_across = 5;  // the one across the image of the gate,
constexpr std::uint8_t mirrors_beside = 6;  // one beside the image of `from`, which a symbol counts to,
constexpr std::uint8_t mirrors_named = 7;   // or any, which a number names.
constexpr unsigned guess_count = 8;

struct PositionChoice {
    std::uint8_t guess = 0;
    std::uint8_t rank = 0;    // For mirrors_beside.
    std::uint32_t image = 0;  // For mirrors_named.
};

// A guess is the first two, less the third.
inline std::array<std::uint32_t, 3> terms_of(const Neighbours& around, unsigned guess) {
    const auto [from, to, behind, left, right] = around;
    const std::array<std::array<std::uint32_t, 3>, sum_guesses> terms{{
        {from, to, behind},    // The gate is the diagonal of a quad.
        {to, left, from},      // It is a side of one that has `left` too,
        {from, right, to},     // or `right`.
        {from, from, behind},  // A line of edges goes straight on, past `from`,
        {to, to, behind},      // or past `to`.
    }};
    return terms[guess];
}

inline Numbers parallelogram(const Numbers& a, const Numbers& b, const Numbers& opposite) {
    Numbers sum;
    for (std::size_t k = 0; k < sum.size(); ++k) sum[k] = a[k] + b[k] - opposite[k];
    return sum;
}

// Also for other numbers that belong to points.
inline Numbers sum_of_neighbours(const Numbers* values, const Neighbours& around, unsigned guess) {
    const auto [a, b, opposite] = terms_of(around, guess);
    return parallelogram(values[a], values[b], values[opposite]);
}

inline bool has_gate(const Neighbours& around) {
    return around.from != around.to;
}

// A surface is flat close up. So the two axes that lie most along it come first, and say where it is on the third.
class Slope {
  public:
    Slope(const Numbers* positions, const Neighbours& around);

    std::array<unsigned, 3> axes;
    unsigned gate_size;  // Of the gate's longest component.

    std::uint32_t rise(std::uint32_t first, std::uint32_t second) const;

  private:
    std::array<std::int64_t, 3> normal_{};  // In the order of the axes.
};

class PositionWalk {
  public:
    PositionWalk(Workspace& workspace, const ArrayHeader& array);

    std::uint32_t count() const { return surface_.point_count; }

    // A corner at the point that a mirroring choice names, or nothing if that is not an earlier one.
    std::uint32_t image_corner(std::uint32_t point, const PositionChoice& choice) const;
    Numbers mirrored(std::uint32_t point) const {
        Numbers image = positions_[point];
        image[array_.axis] = array_.mirror_sum - image[array_.axis];
        return image;
    }

    SymbolModel& guess_model(std::uint32_t point) const;

    template <class Coder>
    bool code(Coder& coder, std::uint32_t point, PositionChoice choice) {
        const Neighbours& around = surface_.points[point].around;
        if (has_gate(around) || array_.has(is_mirrored)) coder.symbol(guess_model(point), choice.guess);
        guesses_[point].choice = choice.guess;
        if (choice.guess >= sum_guesses)
            return choice.guess < guess_count && array_.has(is_mirrored) && code_mirrored(coder, point, choice);

        const Numbers guess = point > 0 ? sum_of_neighbours(positions_, around, choice.guess) : Numbers{};
        Numbers& position = positions_[point];
        const Slope slope = point > 0 ? Slope(positions_, around) : Slope(&guess, {});
        const auto [u, v, w] = slope.axes;
        const Hint near = point > 0 ? sum_of(hints_[around.from], hints_[around.to]) : Hint{};
        SizeModels* models = &models_.size[has_gate(around) ? 3 * (choice.guess / first_straight_guess) : 6];

        // Each size is expected to be a mean, in 64ths, of the neighbours' sizes, the gate's, and those just coded.
        // The shares were fitted on real meshes, and matter little, since each model learns its own offset.
        const unsigned all_near = near.sizes[0] + near.sizes[1] + near.sizes[2];
        const auto code_axis = [&](unsigned turn, unsigned expected, std::uint32_t rise) {
            const unsigned axis = slope.axes[turn];
            return coder.number(models[turn][std::min(expected / 64, long_size)], guess[axis] + rise, position[axis]);
        };
        const unsigned first = code_axis(0, 12 * near.sizes[u] + 3 * all_near + 16 * slope.gate_size, 0);
        const unsigned second = code_axis(1, 10 * near.sizes[v] + all_near + 8 * slope.gate_size + 28 * first, 0);
        const unsigned third = code_axis(2, 12 * near.sizes[w] + 4 * slope.gate_size + 16 * (first + second),
                                         slope.rise(position[u] - guess[u], position[v] - guess[v]));
        hints_[point] = Hint::of(first << 8 * u | second << 8 * v | third << 8 * w);
        position[3] = 0;
        return true;
    }

  private:
    static Hint sum_of(Hint a, const Hint& b) {
        for (std::size_t k = 0; k < a.sizes.size(); ++k)
            a.sizes[k] = static_cast<std::uint8_t>(a.sizes[k] + b.sizes[k]);
        return a;
    }

    template <class Coder>
    bool code_mirrored(Coder& coder, std::uint32_t point, PositionChoice choice) {
        if (choice.guess == mirrors_beside) coder.symbol(models_.ring, choice.rank);
        if (choice.guess == mirrors_named) coder.number(models_.distance, last_named_, choice.image);
        const std::uint32_t corner = image_corner(point, choice);
        if (corner == nothing) return false;
        const std::uint32_t image = last_named_ = surface_.corner_points[corner];
        guesses_[point].image_corner = corner;
        guesses_[point].partner = image;
        guesses_[image].partner = point;
        hints_[point] = hints_[image];

        const Numbers guess = mirrored(image);
        for (unsigned axis = 0; axis < 3; ++axis)
            coder.number(models_.mirrored_size[axis], guess[axis], positions_[point][axis]);
        positions_[point][3] = 0;
        return true;
    }

    const ArrayHeader& array_;
    const Surface& surface_;
    PositionModels& models_;
    Numbers* positions_;
    PointGuess* guesses_;
    Hint* hints_;
    const std::uint32_t* earlier_corners_;
    std::uint32_t last_named_ = 0;
};

}  // namespace cubewarp::meshes
