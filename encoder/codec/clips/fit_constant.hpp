// Codes one value that stands for all the keys of a track, in whole bytes.
#pragma once

#include <optional>
#include <vector>

#include "encoder/codec/clips/patches.hpp"

namespace cubewarp::clips {

struct FittedConstant {
    std::vector<std::uint8_t> bytes;
    std::vector<float> value;
};

// How far the furthest key lies from the value: in radians for rotations, by the worst component for weights, and
// otherwise as a distance.
double furthest_key(const KeySpan& keys, std::span<const float> value, Property property);

// The middle of the keys, or the identity or zero if that is among them.
std::vector<float> centre_of(const KeySpan& keys);

// The shortest code near `centre` that has every key within the bound, if there is one.
std::optional<FittedConstant> fit_constant(const KeySpan& keys, std::span<const float> centre, Property property,
                                           double bound);

}  // namespace cubewarp::clips
