// The grids that cover the whole cube, and the format's limits on any grid.
#include "decoder/codec/grid.hpp"

#include <algorithm>
#include <bit>

namespace cubewarp {
namespace {

Grid whole_cube(std::uint32_t levels, std::uint32_t resolution, std::uint32_t charts) {
    const std::int32_t origin = 1 - static_cast<std::int32_t>(levels);
    return {resolution, {origin, origin, origin}, {levels, levels, levels}, charts, {}};
}

// Past x = 2 a chart wastes digits on ever smaller steps, so the format stops there.
bool in_reach(std::int64_t lowest, std::int64_t highest, std::int64_t resolution) {
    return resolution >= 1 && resolution <= max_resolution && lowest >= -2 * resolution && highest <= 2 * resolution;
}

}  // namespace

Grid centred_grid(std::uint32_t levels, std::uint32_t charts) {
    return whole_cube(levels, levels, charts);
}

Grid end_inclusive_grid(std::uint32_t levels, std::uint32_t charts) {
    return whole_cube(levels, levels - 1, charts);
}

bool is_valid(const LatticePoint& point) {
    const auto [x, y, z] = point.steps;
    const std::int64_t lowest = std::min(std::min(x, y), z);
    const std::int64_t highest = std::max(std::max(x, y), z);
    return in_reach(2 * lowest, 2 * highest, point.resolution) && point.chart < 8;
}

bool is_valid(const Grid& grid) {
    for (std::size_t axis = 0; axis < 3; ++axis) {
        const std::int64_t levels = grid.levels[axis];
        if (levels < 1 || levels > max_levels) return false;
        if (!in_reach(grid.origin[axis], grid.origin[axis] + 2 * (levels - 1), grid.resolution)) return false;
    }
    const bool known_charts = grid.charts == 1 || grid.charts == 4 || grid.charts == 8;
    return known_charts && code_bits(grid) <= max_code_bits && is_valid(grid.reference);
}

unsigned code_bits(const Grid& grid) {
    return static_cast<unsigned>(std::bit_width(grid.code_count() - 1));
}

}  // namespace cubewarp
