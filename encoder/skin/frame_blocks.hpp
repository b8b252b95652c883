// The fit does the same sums in every frame, so it keeps its numbers in blocks of frames: Eigen arrays with a row for
// each frame.
//
// The output must be the same on every processor. Arithmetic on whole arrays is, since each element is rounded by
// itself. Eigen's sum() is not, since its order follows the width of the SIMD registers: use sum_of_frames().
#pragma once

#include <array>
#include <cstddef>

// Otherwise sqrt() starts from the processor's own estimate, which differs between makers.
#define EIGEN_FAST_MATH 0
#include <Eigen/Core>

#include "decoder/math/affine.hpp"

namespace cubewarp::skin {

// Two 128-bit registers of floats. The frames are padded to whole blocks, so a longer block wastes more on short clips.
constexpr int frames_per_block = 8;

// Like all of Eigen's types, these start out uninitialised, even with {}.
using BlockFloats = Eigen::Array<float, frames_per_block, 1>;
using BlockVectors = Eigen::Array<float, frames_per_block, 3>;
using BlockMatrices = std::array<BlockVectors, 3>;  // Columns.

inline BlockMatrices zero_matrices() {
    return {BlockVectors::Zero(), BlockVectors::Zero(), BlockVectors::Zero()};
}

constexpr std::size_t block_of(std::size_t frame) {
    return frame / frames_per_block;
}

constexpr int row_of(std::size_t frame) {
    return static_cast<int>(frame % frames_per_block);
}

inline Vec3 vector_in(const BlockVectors& vectors, int row) {
    return {vectors(row, 0), vectors(row, 1), vectors(row, 2)};
}

inline void set_vector(BlockVectors& vectors, int row, const Vec3& v) {
    for (int k = 0; k < 3; ++k) vectors(row, k) = static_cast<float>(v[k]);
}

inline double sum_of_frames(const BlockFloats& values) {
    double sum = 0;
    for (const float value : values) sum += value;
    return sum;
}

// The rest work frame by frame, in the fit's innermost loops.

[[gnu::always_inline]] inline BlockFloats dot_products(const BlockVectors& a, const BlockVectors& b) {
    return a.col(0) * b.col(0) + a.col(1) * b.col(1) + a.col(2) * b.col(2);
}

[[gnu::always_inline]] inline BlockFloats squared_lengths(const BlockVectors& vectors) {
    return dot_products(vectors, vectors);
}

// Eigen 3.4 has no SIMD for vectors.colwise() * factors.
[[gnu::always_inline]] inline BlockVectors scaled_by(BlockVectors vectors, const BlockFloats& factors) {
    for (int k = 0; k < 3; ++k) vectors.col(k) *= factors;
    return vectors;
}

// An expression that refers to the matrices, so that it joins the caller's arithmetic in one loop.
[[gnu::always_inline]] inline auto transformed(const BlockMatrices& matrices, const std::array<float, 3>& v) {
    return matrices[0] * v[0] + matrices[1] * v[1] + matrices[2] * v[2];
}

}  // namespace cubewarp::skin
