#include "encoder/codec/meshes/weld.hpp"

#include <numeric>

#include "decoder/codec/meshes/turns.hpp"
#include "encoder/support/equal_items.hpp"

namespace cubewarp::meshes {
namespace {

// Of a direction's bound. At the default it is 0.04 degrees, which covers text files with four decimals.
constexpr double snap_share = 0.03;

// The tip of a cone can have thousands of normals, and each must not be compared with all the others.
constexpr unsigned most_compared = 16;

std::vector<std::uint32_t> first_with_equal(std::span<const SourceArray> arrays) {
    const auto hash_of = [&](std::uint32_t vertex) {
        std::uint64_t hash = 0;
        for (const SourceArray& array : arrays) hash = mix_hash(hash, array.values[vertex]);
        return hash;
    };
    return first_equals(arrays.front().values.size(), hash_of, [&](std::uint32_t a, std::uint32_t b) {
        return std::ranges::all_of(arrays,
                                   [&](const SourceArray& array) { return array.values[a] == array.values[b]; });
    });
}

// Each takes the first near one, and that list only grows. So equal directions stay equal.
void snap_directions(std::span<const std::uint32_t> positions, SourceArray& array) {
    const double snap = snap_share * array.bound;
    array.bound -= snap;
    array.shared_bound *= 1 - snap_share;
    std::vector<std::uint32_t> next_distinct(positions.size(), nothing);
    for (std::uint32_t vertex = 0; vertex < positions.size(); ++vertex) {
        Numbers& value = array.values[vertex];
        if (positions[vertex] == vertex || (array.role == Role::normal && value[3] != is_unshared)) continue;
        std::uint32_t other = positions[vertex];
        for (unsigned compared = 0; compared < most_compared && other != vertex; ++compared) {
            const Direction gap = blend(direction_in(value), 1, direction_in(array.values[other]), -1);
            if (array.values[other][3] == value[3] && dot(gap, gap) <= snap * snap) {
                value = array.values[other];
                break;
            }
            if (next_distinct[other] == nothing) next_distinct[other] = vertex;
            other = next_distinct[other];
        }
    }
}

}  // namespace

Welding weld(SourcePart& part) {
    const std::span<const SourceArray> arrays = part.arrays;
    const std::vector<std::uint32_t> positions = first_with_equal(arrays.first(1));
    for (SourceArray& array : part.arrays) {
        if (array.role >= Role::normal) snap_directions(positions, array);
    }

    const auto point_arrays = static_cast<std::size_t>(
        std::ranges::count_if(arrays, [](const SourceArray& array) { return array.role <= Role::skin; }));
    Welding welding{std::vector<std::uint32_t>(positions.size()),
                    point_arrays > 1 ? first_with_equal(arrays.first(point_arrays)) : positions};
    if (part.order == Order::vertices || part.indices.empty()) {
        std::iota(welding.vertices.begin(), welding.vertices.end(), 0);
    } else {
        welding.vertices = first_with_equal(arrays);
    }
    return welding;
}

}  // namespace cubewarp::meshes
