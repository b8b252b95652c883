// The finest geometry at a place decides its value. A coarser one then either takes the finer grid for all its
// vertices, as a wall does beside its neighbour, or keeps its own and patches the few that it shares, as the ground
// does under a pebble.
#include "encoder/kinds/meshes/grids.hpp"

#include <numeric>
#include <set>

#include "decoder/codec/step.hpp"
#include "encoder/codec/meshes/quantise.hpp"

namespace cubewarp {
namespace {

// An index and three floats, of which Brotli saves little.
constexpr double patch_bits = 120;

// Of the grids of a geometry's neighbours, no more are tried.
constexpr std::size_t most_grids_tried = 8;

constexpr float undecided = -1;

Float3 snapped_at(std::span<const float> floats, std::size_t vertex, float step) {
    return {meshes::snapped(floats[3 * vertex], step), meshes::snapped(floats[3 * vertex + 1], step),
            meshes::snapped(floats[3 * vertex + 2], step)};
}

class PositionRounder {
  public:
    explicit PositionRounder(const SharedPlaces& shared) : steps_(shared.count, undecided) {}

    void keep_exact(std::span<const SharedPlaces::Vertex> vertices) {
        for (const SharedPlaces::Vertex& vertex : vertices) steps_[vertex.place] = 0;
    }

    meshes::SourceArray round(std::span<const float> floats, double bound,
                              std::span<const SharedPlaces::Vertex> shared) {
        const float step = choose(floats, bound, shared);
        meshes::SourceArray array = meshes::lengths_array(meshes::Role::position, floats, 3, step);
        std::map<std::uint32_t, std::uint32_t> marks;  // By place.
        for (const auto [vertex, place] : shared) {
            if (steps_[place] == undecided) steps_[place] = step;
            if (!differs(floats, {vertex, place}, step)) continue;
            const auto [mark, is_new] = marks.emplace(place, meshes::first_exact + array.exact.size());
            if (is_new) array.exact.push_back(snapped_at(floats, vertex, steps_[place]));
            array.values[vertex][3] = mark->second;
        }
        return array;
    }

  private:
    bool differs(std::span<const float> floats, SharedPlaces::Vertex at, float step) const {
        const float decided = steps_[at.place];
        return decided != undecided && decided != step &&
               snapped_at(floats, at.vertex, decided) != snapped_at(floats, at.vertex, step);
    }

    float choose(std::span<const float> floats, double bound, std::span<const SharedPlaces::Vertex> shared) const {
        const auto serves = [&](float step) {
            return meshes::step_serves(floats, 3, step, bound, meshes::Norm::length);
        };
        const float own = meshes::choose_step(floats, 3, bound, meshes::Norm::length);
        if (shared.empty() || own == 0) return own;

        // Its own step may serve only by luck, and then its neighbours could not follow.
        const bool is_exact = meshes::step_serves(floats, 3, own, 0, meshes::Norm::length);
        std::set<float> steps{is_exact || !serves(meshes::safe_step(bound)) ? own : meshes::safe_step(bound)};
        for (std::size_t i = 0; i < shared.size() && steps.size() < most_grids_tried; ++i) {
            if (steps_[shared[i].place] > 0) steps.insert(steps_[shared[i].place]);
        }
        float best = own;
        double least = HUGE_VAL;
        for (const float step : steps) {
            const auto patches =
                std::ranges::count_if(shared, [&](SharedPlaces::Vertex at) { return differs(floats, at, step); });
            const double octaves =
                static_cast<double>(step_code_below(own) - step_code_below(step)) / step_codes_per_octave;
            const double bits =
                octaves * static_cast<double>(floats.size()) + patch_bits * static_cast<double>(patches);
            if (bits >= least || !serves(step)) continue;
            least = bits;
            best = step;
        }
        return best;
    }

    std::vector<float> steps_;  // By place: the step that its value is rounded to.
};

}  // namespace

std::vector<meshes::SourceArray> round_positions(const Scene& scene, std::span<const Geometry> geometries,
                                                 std::span<const Allowance> allowances, const SharedPlaces& shared) {
    PositionRounder rounder(shared);
    for (std::size_t passed = geometries.size(); passed < shared.of_members.size(); ++passed)
        rounder.keep_exact(shared.of_members[passed]);

    std::vector<std::size_t> finest_first(geometries.size());
    std::iota(finest_first.begin(), finest_first.end(), 0);
    std::ranges::stable_sort(finest_first, {}, [&](std::size_t i) { return allowances[i].position; });
    std::vector<meshes::SourceArray> arrays(geometries.size());
    for (const std::size_t i : finest_first) {
        arrays[i] = rounder.round(geometries[i].read(scene.accessors[geometries[i].primitive->position]),
                                  allowances[i].position, shared.of_members[i]);
    }
    return arrays;
}

std::vector<double> offset_bounds(std::span<const Geometry> geometries, std::span<const Allowance> allowances,
                                  const SharedPlaces& shared) {
    std::vector<double> by_leader(shared.leaders.size(), HUGE_VAL);
    for (std::size_t i = 0; i < geometries.size(); ++i) {
        double& least = by_leader[shared.leaders[i]];
        if (!geometries[i].primitive->target_positions.empty() && !geometries[i].is_flipbook)
            least = std::min(least, allowances[i].offset);
    }
    std::vector<double> bounds;
    for (std::size_t i = 0; i < geometries.size(); ++i) bounds.push_back(by_leader[shared.leaders[i]]);
    return bounds;
}

}  // namespace cubewarp
