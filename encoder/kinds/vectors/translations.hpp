// What --translation-error does: finds a document's translation and scale tracks, and gives each its bound.
//
// The bound is in scene units, and is for each track by itself: its error moves no node or vertex further than that.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "encoder/kinds/vectors/code_vectors.hpp"

namespace cubewarp {

// With a pose budget, translations have this share of it, and rotations the rest.
constexpr double translation_share = 0.25;

struct Translations {
    std::vector<VectorCoding> codings;
    std::vector<std::pair<std::string, Place>> left_alone;
    bool exact = true;
};

// With `chain_distance`, the errors of all the tracks above any node also add up to no more than that.
Translations quantise_translations(const Document& document, const Scene& scene, double distance,
                                   std::optional<double> chain_distance, const Workers& workers);

// At keys, which is where the largest is: the result has the source's key times and tangents.
ErrorStats measure_translations(const Scene& source, const Scene& result);

}  // namespace cubewarp
