// The arrays that are plain numbers: colours, morph targets, and whatever must stay exact. Each element is coded
// as its difference from a guess, which the array's method makes from earlier elements.
#pragma once

#include "decoder/codec/meshes/twins.hpp"

namespace cubewarp::meshes {

struct NumberChoice {
    std::uint8_t twin_rank = 0;
    std::uint8_t is_zero = 0;
};

// What a guess rests on. Each has models of its own, since their errors differ by several bits.
enum class Footing : std::uint8_t { triangle, image, edge, little };

struct NumberGuess {
    Numbers value{};
    Footing footing = Footing::little;
    std::uint32_t first = nothing, second = nothing;  // The elements whose hints apply.
};

class NumberWalk {
  public:
    // It fills workspace.numbers. For `like_points`, the positions must be known.
    NumberWalk(Workspace& workspace, const ArrayHeader& array);

    std::uint32_t count() const { return is_by_point_ ? surface_.point_count : surface_.vertex_count; }

    template <class Coder>
    bool code(Coder& coder, std::uint32_t element, NumberChoice choice) {
        Numbers& value = numbers_[element];
        if (!is_by_point_) {
            std::uint32_t twin = nothing;
            if (!twins_.code(coder, element, choice.twin_rank, twin)) return false;
            if (twin != nothing) {
                value = numbers_[twin];
                hints_[element] = hints_[twin];
                return true;
            }
        }
        if (array_.has(is_sparse)) {
            coder.symbol(models_.is_zero[zero_context(element)], choice.is_zero);
            if (choice.is_zero != 0) {
                value = {};
                hints_[element] = {};
                return true;
            }
        }

        const NumberGuess guess = is_by_point_ ? guess_for_point(element) : guess_for_vertex(element);
        const Hint a = guess.first != nothing ? hints_[guess.first] : Hint{};
        const Hint b = guess.second != nothing ? hints_[guess.second] : a;
        SizeModels* models = &models_.size[2 * static_cast<std::size_t>(guess.footing)];
        std::uint32_t own = 0;
        unsigned size = 0;
        for (unsigned k = 0; k < array_.width; ++k) {
            const unsigned near = a.sizes[k] + b.sizes[k];
            // A mean, in 16ths, of the neighbours' sizes and the one just coded.
            const unsigned expected =
                k == 0 ? (6 * near + 2 * (a.sizes[1] + b.sizes[1]) + 8) / 16 : (3 * near + 10 * size + 8) / 16;
            const std::uint32_t shared = k > 0 && array_.has(follows_first) ? value[0] - guess.value[0] : 0;
            size = coder.number(models[k > 0 ? 1 : 0][expected], guess.value[k] + shared, value[k]);
            own |= size << 8 * k;
        }
        for (unsigned k = 1; k < value.size(); ++k) {
            if (k >= array_.width) value[k] = 0;
        }
        // A guess with little to go on says nothing of how the next will do.
        const bool was_blind = guess.footing == Footing::little && array_.method != Method::neighbour;
        hints_[element] = was_blind && guess.first != nothing ? a : Hint::of(own);
        return true;
    }

  private:
    unsigned zero_context(std::uint32_t element) const;
    NumberGuess guess_for_point(std::uint32_t point) const;
    NumberGuess guess_for_vertex(std::uint32_t vertex) const;

    ArrayHeader array_;
    Surface surface_;
    const PointGuess* guesses_;
    bool is_by_point_;
    NumberModels& models_;
    TwinWalk twins_;
    Numbers* numbers_;
    Hint* hints_;
};

}  // namespace cubewarp::meshes
