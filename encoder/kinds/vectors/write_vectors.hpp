// Turns coded translations and scales into views.
#pragma once

#include <span>
#include <vector>

#include "encoder/codec/vectors/fit_vectors.hpp"
#include "encoder/kinds/targets.hpp"

namespace cubewarp {

struct VectorCoding {
    std::vector<const Target*> targets;
    vectors::FittedTrack track;
    std::vector<Float3> tangents = {};  // For CUBICSPLINE: each key's in-tangent and out-tangent, kept exactly.
};

std::vector<CodedPart> write_vectors(std::span<const VectorCoding> codings, const Workers& workers);

}  // namespace cubewarp
