// Most tracks stay in a small part of the sphere, so a small window of a fine lattice holds them in few bits. The
// fitter lists a few places where a grid could sit. For a width of code it takes the one that allows the finest
// lattice, and it widens the code a bit at a time until every key is near enough to one.
#include "encoder/codec/fit_packed.hpp"

#include <algorithm>
#include <cassert>
#include <cmath>
#include <vector>

#include "decoder/math/angles.hpp"
#include "encoder/codec/half_turns.hpp"
#include "encoder/codec/search.hpp"

namespace cubewarp {
namespace {

// Finer than this, a float's own rounding is most of the error.
constexpr std::uint32_t finest_resolution = 1U << 20;

// Where a grid sits: on the whole cube, or in a box on one chart around a reference.
struct GridPlacement {
    std::uint32_t charts = 1;
    LatticePoint reference;
    Vec3 low{}, high{};
    bool with_edges = false;

    Grid grid(std::uint32_t resolution) const {
        // An odd number of levels holds the identity.
        if (with_edges) return end_inclusive_grid(std::max(3U, (resolution - 1) | 1), charts);
        if (charts > 1) return centred_grid((resolution - 1) | 1, charts);
        Grid window{resolution, {}, {}, 1, reference};
        for (std::size_t axis = 0; axis < 3; ++axis) {
            // The nearest code is never on the far side of a cell that a key has barely entered.
            constexpr double barely = 0.25;
            const double first = std::floor(low[axis] * resolution / 2 + barely);
            const double last = std::ceil(high[axis] * resolution / 2 - barely);
            window.origin[axis] = 2 * static_cast<std::int32_t>(first);
            window.levels[axis] = static_cast<std::uint32_t>(last - first) + 1;
        }
        return window;
    }

    // By bisection on the resolution.
    Grid finest_grid(unsigned bits) const {
        std::uint32_t fits = 1;
        for (std::uint32_t step = finest_resolution / 2; step > 0; step /= 2) {
            const Grid trial = grid(fits + step);
            if (is_valid(trial) && code_bits(trial) <= bits) fits += step;
        }
        return grid(fits);
    }
};

// Nothing if some key is beyond the reach of the reference's chart.
std::optional<GridPlacement> box_around(std::span<const Quat> keys, const LatticePoint& reference, Signs signs) {
    // The format stops at x = 2, and a window is rounded outwards.
    constexpr double reach = scalar::warp(1.9);
    const Vec4 inverse = conjugate(scalar::cube_point(reference));
    GridPlacement box{1, reference, {reach, reach, reach}, {-reach, -reach, -reach}};
    for (const Quat& key : keys) {
        const Vec4 q = scalar::multiply(inverse, widen(key));
        if (signs != Signs::free && q[3] < 0) return std::nullopt;
        const double scale = 1 / q[3];
        for (std::size_t axis = 0; axis < 3; ++axis) {
            const double y = q[axis] * scale;
            if (!(std::abs(y) < reach)) return std::nullopt;
            box.low[axis] = std::min(box.low[axis], y);
            box.high[axis] = std::max(box.high[axis], y);
        }
    }
    box.low = scalar::unwarp(box.low);
    box.high = scalar::unwarp(box.high);
    return box;
}

// Only this keeps the exact zeros and right angles that a run of half turns depends on.
const GridPlacement cube_for_half_turns{8, {}, {}, {}, true};

std::vector<GridPlacement> placements(std::span<const Quat> keys, Signs signs) {
    assert(!keys.empty());
    Vec4 mean = widen(keys.front());
    const Quat* identity = nullptr;
    for (const Quat& key : keys) {
        const double side = dot(widen(key), mean) < 0 ? -1 : 1;
        for (std::size_t k = 0; k < 4; ++k) mean[k] += side * key[k];
        if (is_identity(key)) identity = &key;
    }

    // The centre of a face costs little to store and suits motion about the parent's axes. The mean puts a hinge
    // on one axis whatever its rest pose, but moves the identity off the lattice.
    std::vector<LatticePoint> references{scalar::nearest_point(identity != nullptr ? widen(*identity) : mean, 1)};
    references.front().steps = {};
    if (identity == nullptr) references.push_back(scalar::nearest_point(mean, finest_resolution - 1));

    std::vector<GridPlacement> found;
    for (const LatticePoint& reference : references) {
        if (const auto box = box_around(keys, reference, signs)) found.push_back(*box);
    }
    found.push_back({signs == Signs::free ? 4U : 8U, {}, {}, {}});
    return found;
}

Grid finest_grid(std::span<const GridPlacement> choices, unsigned bits) {
    Grid finest;
    for (const GridPlacement& placement : choices) {
        const Grid grid = placement.finest_grid(bits);
        if (is_valid(grid) && code_bits(grid) <= bits && grid.resolution > finest.resolution) finest = grid;
    }
    return finest;
}

// Gives up at the first batch of keys that misses, so a grid that is too coarse costs little on a long track.
bool search_within(std::span<const Quat> keys, double max_error_degrees, CodedTrack& track) {
    constexpr std::size_t batch_size = 1024;
    const float limit = miss_of(std::max(0.0, max_error_degrees - search_blur_degrees));
    for (std::size_t first = 0; first < keys.size(); first += batch_size) {
        const std::size_t count = std::min(batch_size, keys.size() - first);
        const auto digits = std::span(track.digits).subspan(first, count);
        if (find_nearest(track.grid, keys.subspan(first, count), digits).largest > limit) return false;
    }
    return true;
}

}  // namespace

double whole_cube_degrees(unsigned bits, Signs signs) {
    return covering_degrees / GridPlacement{signs == Signs::free ? 4U : 8U, {}, {}, {}}.finest_grid(bits).resolution;
}

std::optional<CodedTrack> fit_to_error(std::span<const Quat> keys, const TrackGoal& goal) {
    const bool steer = goal.signs == Signs::linear && has_half_turns(keys, goal.max_error_degrees);
    const std::vector<GridPlacement> choices = steer ? std::vector{cube_for_half_turns} : placements(keys, goal.signs);

    // A few keys can be lucky on a grid that is coarser than the bound asks for, so start from one.
    constexpr double luck = 0.5;
    const double coarse = std::clamp(luck * covering_degrees / goal.max_error_degrees, 3.0, 1.0 * finest_resolution);
    unsigned bits = max_code_bits;
    for (const GridPlacement& placement : choices) {
        const Grid grid = placement.grid(static_cast<std::uint32_t>(coarse));
        if (is_valid(grid)) bits = std::min(bits, code_bits(grid));
    }

    CodedTrack track{{}, std::vector<Digits>(keys.size())};
    for (; bits <= max_code_bits; ++bits) {
        track.grid = finest_grid(choices, bits);
        if (track.grid.resolution == 1 || !search_within(keys, goal.max_error_degrees, track)) continue;
        if (!steer || steer_half_turns(keys, goal, track)) return track;
    }
    return std::nullopt;
}

std::optional<CodedTrack> fit_to_bits(std::span<const Quat> keys, unsigned bits, TrackGoal goal) {
    const Grid cube = cube_for_half_turns.finest_grid(bits);
    // Steering may move a code to a neighbour, so allow it twice the grid's own error.
    goal.max_error_degrees = 2 * covering_degrees / cube.resolution;
    const bool steer = goal.signs == Signs::linear && has_half_turns(keys, goal.max_error_degrees);

    CodedTrack track{steer ? cube : finest_grid(placements(keys, goal.signs), bits), std::vector<Digits>(keys.size())};
    find_nearest(track.grid, keys, track.digits);
    if (steer && !steer_half_turns(keys, goal, track)) return std::nullopt;
    return track;
}

}  // namespace cubewarp
