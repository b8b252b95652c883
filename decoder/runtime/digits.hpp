// Turns a track's floats back into the integers that they were decoded from, or rounds them to some that are as good.
#pragma once

#include <array>

#include <vector>

#include "decoder/runtime/packed_clip.hpp"
#include "decoder/runtime/tracks.hpp"

namespace cubewarp::runtime {

struct TrackDigits {
    KeyKind kind = KeyKind::scalar;
    std::vector<std::int32_t> digits;  // Every key of the first plane, then of the second, and so on.
    std::array<float, max_factors> factors{};
};

// The track must be a rotation that is not cubic, with finite values.
TrackDigits rotation_digits(const Track& track);

// One component of a track with finite values. `largest` is the greatest magnitude among those, tangents aside.
TrackDigits scalar_digits(const Track& track, std::size_t component, float largest);

}  // namespace cubewarp::runtime
