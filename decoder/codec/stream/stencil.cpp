#include "decoder/codec/stream/stencil.hpp"

#include <algorithm>

namespace cubewarp::stream {

EdgeStencil edge_stencil(Filter filter, unsigned key, unsigned stride, unsigned last) {
    std::array<unsigned, 4> keys{key - stride, std::min(key + stride, last)};
    std::size_t count = 2;
    if (filter != Filter::linear) {
        if (key >= 3 * stride) keys[count++] = key - 3 * stride;
        // Two keys close together would magnify their rounding errors, so the last must stand well clear.
        if (key + 2 * stride <= last) keys[count++] = std::min(key + 3 * stride, last);
    }

    // Lagrange's weights, rounded towards zero. The first takes what is left, so that a constant stays constant.
    EdgeStencil stencil{{1 << weight_bits}, {static_cast<std::uint8_t>(keys[0])}};
    for (std::size_t a = 1; a < count; ++a) {
        double numerator = 1 << weight_bits;  // These hold integers exactly, and divide faster than integers do.
        double denominator = 1;
        for (std::size_t b = 0; b < count; ++b) {
            if (b == a) continue;
            numerator *= static_cast<int>(key - keys[b]);
            denominator *= static_cast<int>(keys[a] - keys[b]);
        }
        stencil.keys[a] = static_cast<std::uint8_t>(keys[a]);
        stencil.weights[a] = static_cast<std::int32_t>(numerator / denominator);
        stencil.weights[0] -= stencil.weights[a];
    }
    return stencil;
}

const EdgeStencil* EdgeCache::stencils(Filter filter, unsigned last) {
    const auto index = static_cast<std::size_t>(filter);
    if (lasts_[index] != last) {
        lasts_[index] = last;
        std::size_t count = 0;
        for (unsigned stride = first_stride(last); stride > 0; stride /= 2) {
            for (unsigned key = stride; key < last; key += 2 * stride) {
                if (is_interior(filter, key, stride, last)) continue;
                stencils_[index][count++] = edge_stencil(filter, key, stride, last);
            }
        }
    }
    return stencils_[index].data();
}

}  // namespace cubewarp::stream
