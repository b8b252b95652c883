// Grids on the faces of the 4-cube, and the digits that name their points.
//
// A unit quaternion, divided by its largest component, lies on a face of the 4-cube and has three coordinates left. A
// chart is such a face. A grid spaces points evenly in x along each axis, and a cubic warp of x then spreads them more
// evenly over the sphere. A point's three indices on the grid are its digits, and its code is those in mixed radix.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

#include <cubewarp/codec.hpp>

namespace cubewarp {

using Quat = std::array<float, 4>;  // x, y, z, w, as glTF stores it.

// The weight of the cubic term in the warp. It evens out the cells' covering radii across a face.
constexpr double warp_weight = 0.373964;

constexpr std::uint32_t max_resolution = 1U << 22;  // Lattice coordinates stay exact in a float.
constexpr std::uint32_t max_levels = 1U << 16;      // A digit fits 16 bits.
constexpr unsigned max_code_bits = 48;              // One 64-bit load holds a code, at whichever bit it starts.

// How far a conforming decoder's float may lie from the exact value.
constexpr double float_tolerance = 1.0 / (1 << 20);

// Charts 0 to 3 put the face's constant 1 in w, x, y or z. This bit negates a rotation, or makes a frame left-handed.
constexpr unsigned chart_sign = 4;

struct Digits {
    std::array<std::uint16_t, 3> axis{};
    std::uint16_t chart = 0;

    friend bool operator==(const Digits&, const Digits&) = default;
};

// A rotation held exactly, as the point x = 2 * steps / resolution of a chart. The default is the identity.
struct LatticePoint {
    std::uint32_t resolution = 1;
    std::array<std::int32_t, 3> steps{};
    std::uint32_t chart = 0;

    bool is_identity() const { return chart == 0 && steps[0] == 0 && steps[1] == 0 && steps[2] == 0; }

    friend bool operator==(const LatticePoint&, const LatticePoint&) = default;
};

// Digit d on an axis stands for x = (2d + origin) / resolution. A decoded rotation is `reference` times that point.
struct Grid {
    std::uint32_t resolution = 1;
    std::array<std::int32_t, 3> origin{};
    std::array<std::uint32_t, 3> levels{1, 1, 1};
    std::uint32_t charts = 1;  // 1, 4 or 8.
    LatticePoint reference;

    std::uint64_t code_count() const { return std::uint64_t{charts} * levels[0] * levels[1] * levels[2]; }

    friend bool operator==(const Grid&, const Grid&) = default;
};

// The first axis is the least significant, and the chart the most.
constexpr std::uint64_t join_digits(const Grid& grid, const Digits& digits) {
    std::uint64_t code = digits.chart;
    for (std::size_t axis = 3; axis-- > 0;) code = code * grid.levels[axis] + digits.axis[axis];
    return code;
}

// Samples the middle of each step across the whole cube. An odd number of levels holds the identity.
Grid centred_grid(std::uint32_t levels, std::uint32_t charts);

// Samples the cube's edges too. An odd number of levels holds all 24 axis-aligned frames.
Grid end_inclusive_grid(std::uint32_t levels, std::uint32_t charts);

// Whether the format's limits hold. Everything that takes a Grid assumes that they do.
bool is_valid(const LatticePoint& point);
bool is_valid(const Grid& grid);

// The fewest bits that hold every code of the grid.
unsigned code_bits(const Grid& grid);

}  // namespace cubewarp
