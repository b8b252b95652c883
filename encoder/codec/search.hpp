// Finding the nearest code. Rounding each axis by itself costs a whole bit, because cells are skewed towards the
// cube's corners, so the search compares all eight codes around a point.
#pragma once

#include <span>

#include "decoder/codec/grid.hpp"
#include "decoder/codec/scalar.hpp"

namespace cubewarp {

// Nearest codes miss by at most this many degrees, divided by the resolution. The tests hold the search to it.
constexpr double covering_degrees = 136;

// Only a lone chart can see a w near zero, and such a key is out of its reach whatever the digits. So the search may
// raise w to this, to keep its quotients finite.
constexpr double least_projected_w = 1e-6;

// Errors as misses: the squared sine of half the rotation angle (see miss_of).
struct Misses {
    float largest = 0;
    double sum = 0;
};

// The SIMD search. Keys must be finite and near unit length. With eight charts a code keeps its key's sign.
// Every instruction set gives the same digits and the same largest miss.
Misses find_nearest(const Grid& grid, std::span<const Quat> keys, std::span<Digits> digits);

namespace scalar {

// The inverse of warp(), on each axis.
Vec3 unwarp(const Vec3& y);

// The same search for one key, in double precision.
Digits nearest(const Grid& grid, const Vec4& key);

// The lattice point nearest to a key, with the key's sign.
LatticePoint nearest_point(const Vec4& key, std::uint32_t resolution);

}  // namespace scalar
}  // namespace cubewarp
