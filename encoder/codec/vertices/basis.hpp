// The wavelet as matrices of floats, for an encoder that asks what one coefficient does to the samples.
#pragma once

#include "encoder/codec/vertices/fit_tile.hpp"

namespace cubewarp::wavelet {

// For one length. Both matrices are by coefficient and then by sample, and include the coefficient's weight.
struct Basis {
    Plane analysis{}, synthesis{};
    std::array<std::size_t, vertices::tile_side> first{}, end{};  // The samples that each coefficient reaches.

    static const Basis& of(std::size_t length);
};

// A row for each trajectory and a place for each frame, as vertices::synthesise() takes them, but not yet weighted.
void analyse(const Tile& tile, vertices::Rows<float>& coefficients);

}  // namespace cubewarp::wavelet
