// What a payload of mode VERTICES holds, before it is coded.
#pragma once

#include <array>
#include <cstddef>
#include <vector>

#include "decoder/math/float3.hpp"

namespace cubewarp::wavelet {

struct Motion {
    std::size_t vertex_count = 0, frame_count = 0;
    std::vector<Float3> offsets;  // Frame after frame. They are finite.

    // How far an offset may move: `bound`, or else its own entry in `limits`, if there are any. Each is above zero.
    float bound = 0;
    std::vector<float> limits = {};

    const Float3& at(std::size_t frame, std::size_t vertex) const { return offsets[frame * vertex_count + vertex]; }
    float limit(std::size_t frame, std::size_t vertex) const {
        return limits.empty() ? bound : limits[frame * vertex_count + vertex];
    }
};

}  // namespace cubewarp::wavelet
