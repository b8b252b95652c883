// The wavelet is linear, so its matrices come from lifting each unit vector, forwards and backwards, without rounding.
#include "encoder/codec/vertices/basis.hpp"

#include <cassert>
#include <span>

namespace cubewarp::wavelet {
namespace {

using vertices::tile_side;

// A sign of 1 analyses, and -1 undoes that. Past either end the line is mirrored.
void lift_once(std::span<double> line, std::size_t stride, std::size_t step, double sign) {
    const double factor = sign * vertices::lifting_factors[step] / (1 << vertices::lifting_bits);
    for (std::size_t i = step % 2 == 0 ? stride : 0; i < line.size(); i += 2 * stride) {
        line[i] += factor * (line[i >= stride ? i - stride : i + stride] +
                             line[i + stride < line.size() ? i + stride : i - stride]);
    }
}

Basis make_basis(std::size_t length) {
    Basis basis;
    for (std::size_t i = 0; i < length; ++i) {
        std::vector<double> forward(length);
        forward[i] = 1;
        std::vector<double> backward = forward;
        for (std::size_t stride = 1; stride < length; stride *= 2) {
            for (std::size_t step = 0; step < 4; ++step) lift_once(forward, stride, step, 1);
        }
        for (std::size_t stride = std::bit_floor(length - 1); stride > 0; stride /= 2) {
            for (std::size_t step = 4; step-- > 0;) lift_once(backward, stride, step, -1);
        }
        basis.first[i] = i;
        for (std::size_t k = 0; k < length; ++k) {
            basis.analysis[k][i] = static_cast<float>(forward[k] / vertices::weight_of(k, length));
            basis.synthesis[i][k] = static_cast<float>(backward[k] * vertices::weight_of(i, length));
            if (backward[k] == 0) continue;
            basis.first[i] = std::min(basis.first[i], k);
            basis.end[i] = k + 1;
        }
    }
    return basis;
}

void analyse_rows(const vertices::Rows<float>& from, std::size_t length, vertices::Rows<float>& to) {
    const Basis& basis = Basis::of(length);
    to = {};
    for (std::size_t i = 0; i < length; ++i) {
        std::array<float, 3 * tile_side> sum{};
        for (std::size_t j = 0; j < length; ++j) {
            const float factor = basis.analysis[i][j];
            if (factor == 0) continue;
            for (std::size_t k = 0; k < sum.size(); ++k) sum[k] += factor * from[j][k];
        }
        to[i] = sum;
    }
}

}  // namespace

const Basis& Basis::of(std::size_t length) {
    assert(length >= 1 && length <= tile_side);
    static const std::vector<Basis> all = [] {
        std::vector<Basis> made;
        for (std::size_t n = 1; n <= tile_side; ++n) made.push_back(make_basis(n));
        return made;
    }();
    return all[length - 1];
}

void analyse(const Tile& tile, vertices::Rows<float>& coefficients) {
    analyse_rows(tile.samples, tile.extent.frames, coefficients);
    vertices::Rows<float> transposed;
    for (std::size_t axis = 0; axis < 3 * tile_side; axis += tile_side) {
        for (std::size_t t = 0; t < tile_side; ++t) {
            for (std::size_t v = 0; v < tile_side; ++v) transposed[v][axis + t] = coefficients[t][axis + v];
        }
    }
    analyse_rows(transposed, tile.extent.trajectories, coefficients);
}

}  // namespace cubewarp::wavelet
