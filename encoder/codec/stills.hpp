// Which keys must decode alike, and where to cut a track so that they can.
//
// An error within the bound is hard to see in motion, but plain in a pose that should hold still or in a loop that
// should close. So equal neighbours get one code, and so do equal ends. Such keys are called twins.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "decoder/math/angles.hpp"

namespace cubewarp {

// For each key, the first of its twins: the start of its run of equal keys, or key 0 in a run that closes a loop.
using Twins = std::vector<std::uint32_t>;

// `equal(i, j)` compares two keys. There must be at least one.
template <class Equal>
Twins find_twins(std::size_t count, Equal equal) {
    Twins twins(count);
    for (std::uint32_t i = 1; i < count; ++i) twins[i] = equal(i - 1, i) ? twins[i - 1] : i;
    const std::uint32_t last_run = twins.back();
    if (last_run > 0 && equal(0, count - 1)) {
        for (std::uint32_t& twin : std::span(twins).subspan(last_run)) twin = 0;
    }
    return twins;
}

// q and -q are equal rotations.
Twins find_twins(std::span<const Quat> keys);

// Whether any key has a twin beside it.
bool has_holds(const Twins& twins);

// Some keys in a row that are coded together.
struct Piece {
    std::size_t first = 0;
    std::uint32_t count = 0;
    bool is_hold = false;  // Then they are all twins, and only one is coded.

    // The first twin of one of its keys that is inside it. Both count from its first key.
    std::size_t twin_of(std::size_t key, const Twins& twins) const {
        return twins[first + key] > first ? twins[first + key] - first : 0;
    }
};

constexpr std::size_t shortest_run = 2;

// Even in a curve whose residuals can reach any point, a run of this many twins is cheaper as a hold. The size of the
// corpus hardly changes between 24 and 100.
constexpr std::size_t long_run = 32;

struct CuttingRule {
    std::size_t shortest_hold = 0;          // A shorter run of twins stays inside a moving piece.
    std::size_t longest = 0;                // Of a moving piece. It must leave room for two of its runs.
    std::span<const std::size_t> breaks{};  // Keys that must start a piece, in rising order.
};

// Only a break parts a run of twins. If there are several pieces, the run that closes a loop is a hold. So a key whose
// twin is in an earlier piece always starts its own piece, or is a twin of the key that does.
std::vector<Piece> cut_into_pieces(const Twins& twins, const CuttingRule& rule);

}  // namespace cubewarp
