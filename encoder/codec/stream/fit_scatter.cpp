// A frame usually has several lattice points within its limit, some on other charts. The fitter finds the coarsest
// lattice that leaves every frame at least one, and then gives each in turn the one that is cheapest after the frames
// before it.
#include "encoder/codec/stream/fit_scatter.hpp"

#include <algorithm>
#include <cmath>
#include <vector>

#include "decoder/codec/stream/window.hpp"
#include "encoder/codec/search.hpp"
#include "encoder/codec/stream/outline.hpp"
#include "encoder/codec/stream/write_scatter.hpp"

namespace cubewarp::stream {
namespace {

// A frame may stay on a neighbour's chart until its w there falls below this, rather than start afresh on its own.
constexpr double least_frame_w = 0.45;

// No lattice coarser than this many degrees, divided by the tolerance, fits more than a handful of frames.
constexpr double luckiest_covering_degrees = 90;

// The corners of a frame's cell that are within the limit, on each chart that reaches it.
class Corners {
  public:
    Corners(const FrameSet& frames, double max_error_degrees)
        : frames_(frames), miss_limit_(miss_of(max_error_degrees) * frame_miss_margin) {}

    std::span<const LatticeKey> of(std::size_t vertex, std::uint32_t resolution) {
        const Vec4 frame = scalar::normalise(widen(frames_.rotations[vertex]));
        const std::uint32_t handedness = frames_.left_handed[vertex] ? chart_sign : 0;
        found_.clear();
        for (std::uint32_t face = 0; face < chart_sign; ++face) {
            const Vec4 q = on_chart(frame, face, Signs::free);
            if (q[3] < least_frame_w) continue;
            std::array<std::array<double, 2>, 3> ys{};
            const Vec3 x = scalar::unwarp({q[0] / q[3], q[1] / q[3], q[2] / q[3]});
            Coordinates below{};
            for (std::size_t axis = 0; axis < 3; ++axis) {
                below[axis] = static_cast<std::int32_t>(std::floor(x[axis] * resolution / 2));
                for (int side = 0; side < 2; ++side)
                    ys[axis][side] = scalar::warp(2.0 * (below[axis] + side) / resolution);
            }
            for (int corner = 0; corner < 8; ++corner) {
                const Coordinates side{corner & 1, (corner >> 1) & 1, corner >> 2};
                const Vec4 point = on_chart({ys[0][side[0]], ys[1][side[1]], ys[2][side[2]], 1}, face, Signs::kept);
                if (frame_miss(frame, point) > miss_limit_) continue;
                found_.push_back({{below[0] + side[0], below[1] + side[1], below[2] + side[2]}, face + handedness});
            }
        }
        return found_;
    }

  private:
    const FrameSet& frames_;
    double miss_limit_;
    std::vector<LatticeKey> found_;
};

// Each vertex that a lattice fails is tried first on the next, so that few lattices cost a whole pass.
bool covers(Corners& corners, std::size_t count, std::uint32_t resolution, std::vector<std::size_t>& past_failures) {
    const auto fails = [&](std::size_t vertex) { return corners.of(vertex, resolution).empty(); };
    if (std::ranges::any_of(past_failures, fails)) return false;
    for (std::size_t vertex = 0; vertex < count; ++vertex) {
        if (!fails(vertex)) continue;
        past_failures.push_back(vertex);
        return false;
    }
    return true;
}

}  // namespace
}  // namespace cubewarp::stream

namespace cubewarp {

std::optional<CodedTrack> fit_scattered_frames(const FrameSet& frames, double max_error_degrees) {
    using namespace stream;
    const std::size_t count = frames.rotations.size();
    Corners corners(frames, max_error_degrees);

    // An even resolution holds the axis-aligned frames, so that a flat face can be exact.
    const double coarsest = std::clamp(luckiest_covering_degrees / max_error_degrees, 2.0, 1.0 * max_levels);
    std::uint32_t resolution = 2 * static_cast<std::uint32_t>(coarsest / 2);
    for (std::vector<std::size_t> past_failures; !covers(corners, count, resolution, past_failures);) {
        // The next even one, or for a fine lattice about 1.6% more, so that the search stays short.
        resolution += 2 * (1 + resolution / 128);
        if (resolution > max_levels) return std::nullopt;
    }

    std::vector<LatticeKey> keys;
    keys.reserve(count);
    Window window;
    for (std::size_t vertex = 0; vertex < count; ++vertex) {
        const auto earlier = std::span(keys).last(vertex % max_coded_keys);
        keys.push_back(choose_cheapest(earlier, corners.of(vertex, resolution)).key);
        window.include(keys.back().coordinates);
    }
    const std::optional<Grid> grid = window.grid({resolution, {}, {1, 1, 1}, 8, {}});
    if (!grid) return std::nullopt;
    CodedTrack track{*grid, std::vector<Digits>(count), {}};
    std::ranges::transform(keys, track.digits.begin(), [&](const LatticeKey& key) { return window.digits(key); });
    return track;
}

}  // namespace cubewarp
