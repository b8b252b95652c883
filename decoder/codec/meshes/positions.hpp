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
    bool is_exact = false;    // It is in the guess's symbol, and then no differences follow.
};

// A guess is the first two, less the third.
inline std::array<std::uint32_t, 3> terms_of(const Neighbours& around, unsigned guess) {
    using Of = Neighbours;
    static constexpr std::array<std::array<std::uint32_t Of::*, 3>, sum_guesses> terms{{
        {&Of::from, &Of::to, &Of::behind},    // The gate is the diagonal of a quad.
        {&Of::to, &Of::left, &Of::from},      // It is a side of one that has `left` too,
        {&Of::from, &Of::right, &Of::to},     // or `right`.
        {&Of::from, &Of::from, &Of::behind},  // A line of edges goes straight on, past `from`,
        {&Of::to, &Of::to, &Of::behind},      // or past `to`.
    }};
    return {around.*terms[guess][0], around.*terms[guess][1], around.*terms[guess][2]};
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

    std::uint32_t rise(const Pair& along) const;

  private:
    std::array<std::int64_t, 3> normal_;  // In the order of the axes.
};

class PositionWalk {
  public:
    PositionWalk(Workspace& workspace, const ArrayHeader& array);

    std::uint32_t count() const { return surface_.point_count; }

    // A corner at the point that a mirroring choice names, or nothing if that is not an earlier one.
    std::uint32_t image_corner(std::uint32_t point, const PositionChoice& choice) const;
    Numbers mirrored(std::uint32_t point) const {
        Numbers image;
        for (std::size_t k = 0; k < image.size(); ++k)
            image[k] = (positions_[point][k] ^ mirror_flips_[k]) + mirror_sums_[k];
        return image;
    }

    SymbolModel& guess_model(std::uint32_t point) const;

    template <class Coder>
    bool code(Coder& coder, std::uint32_t point, PositionChoice choice) {
        if (point == 0) {
            code_differences(coder, models_.first, {}, point);
            hints_[point] = {};
            return true;
        }
        auto symbol = static_cast<std::uint8_t>(choice.guess + (choice.is_exact ? guess_count : 0));
        coder.symbol(guess_model(point), symbol);
        guesses_[point].choice = last_guess_ = choice.guess = symbol % guess_count;
        last_exact_ = choice.is_exact = symbol >= guess_count;
        if (choice.guess >= sum_guesses) return is_mirrored_ && code_mirrored(coder, point, choice);

        const Neighbours& around = surface_.points[point].around;
        const Numbers guess = sum_of_neighbours(positions_, around, choice.guess);
        if (choice.is_exact) {
            positions_[point] = guess;
            hints_[point] = hints_[around.from];
        } else {
            code_along_surface(coder, point, guess, has_gate(around) ? choice.guess / first_straight_guess : 2);
        }
        return true;
    }

  private:
    template <class Coder>
    void code_differences(Coder& coder, SymbolModel& model, const Numbers& guess, std::uint32_t point) {
        for (unsigned axis = 0; axis < 3; ++axis) coder.number(model, guess[axis], positions_[point][axis]);
        positions_[point][3] = 0;
    }

    // Each size is expected to be a mean, in 16ths, of the neighbours' sizes and the one just coded. The
    // shares were fitted on real meshes.
    template <class Coder>
    void code_along_surface(Coder& coder, std::uint32_t point, const Numbers& guess, unsigned kind) {
        const Neighbours& around = surface_.points[point].around;
        const Slope slope(positions_, around);
        const auto [u, v, w] = slope.axes;
        const Hint a = hints_[around.from];
        const Hint b = hints_[around.to];
        Numbers& position = positions_[point];

        Pair along{position[u] - guess[u], position[v] - guess[v]};
        const unsigned size_along = coder.pair(models_.along[kind], 7 * (a.sizes[0] + b.sizes[0]) / 16, along);
        const unsigned expected_off = (3 * (a.sizes[1] + b.sizes[1]) + 4 * size_along) / 16;
        const unsigned size_off =
            coder.number(models_.off[kind][expected_off], guess[w] + slope.rise(along), position[w]);
        position[u] = guess[u] + along[0];
        position[v] = guess[v] + along[1];
        position[3] = 0;
        hints_[point] = Hint::of(size_along | size_off << 8);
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

        if (choice.is_exact) {
            positions_[point] = mirrored(image);
        } else {
            code_differences(coder, models_.mirrored_size, mirrored(image), point);
        }
        return true;
    }

    Surface surface_;
    PositionModels& models_;
    Numbers* positions_;
    PointGuess* guesses_;
    Hint* hints_;  // The size of the pair along the surface, and of the difference off it.
    const std::uint32_t* earlier_corners_;
    bool is_mirrored_;
    // An image's coordinates are the point's, with these bits flipped, plus these numbers.
    Numbers mirror_flips_{}, mirror_sums_{};
    std::uint32_t last_named_ = 0;
    std::uint8_t last_guess_ = 0;
    bool last_exact_ = false;
};

}  // namespace cubewarp::meshes
