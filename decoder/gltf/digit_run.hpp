// The digits behind an accessor of rotation keys.
#pragma once

#include <map>

#include "decoder/codec/digits.hpp"
#include "decoder/gltf/accessor.hpp"

namespace cubewarp {

// By view, since clips share some.
using DigitCache = std::map<std::size_t, std::vector<DigitTrack>>;

// It refers to the cache.
struct DigitRun {
    const Grid* grid = nullptr;
    std::span<const Digits> digits;
};

// It has no grid unless the accessor reads a run of one coded track's keys, as our encoder's always do.
DigitRun find_digits(const Document& document, const Accessor& values, bool cubic, DigitCache& cache);

}  // namespace cubewarp
