// A frame is a rotation and a handedness, so it is coded as a rotation whose sign bit holds the handedness. A mesh's
// frames point every way, so only grids that cover the whole cube are tried, and the frames themselves pick among them.
#include "encoder/codec/fit_frames.hpp"

#include <algorithm>
#include <cassert>
#include <limits>

#include "encoder/codec/search.hpp"
#include "encoder/codec/stream/fit_scatter.hpp"

namespace cubewarp {
namespace {

// The chart's sign bit is spent on handedness, so the search itself sees four charts.
Misses search_frames(const FrameSet& frames, CodedTrack& track) {
    assert(frames.left_handed.size() == frames.rotations.size());
    Grid unsigned_grid = track.grid;
    unsigned_grid.charts = 4;
    const Misses misses = find_nearest(unsigned_grid, frames.rotations, track.digits);
    for (std::size_t i = 0; i < track.digits.size(); ++i) {
        if (frames.left_handed[i]) track.digits[i].chart |= chart_sign;
    }
    return misses;
}

bool is_within(const FrameSet& frames, const CodedTrack& track, double max_error_degrees) {
    const double limit = miss_of(max_error_degrees) * frame_miss_margin;
    for (std::size_t i = 0; i < track.digits.size(); ++i) {
        if (frame_miss(widen(frames.rotations[i]), scalar::rotation(track.grid, track.digits[i])) > limit) return false;
    }
    return true;
}

std::optional<CodedTrack> fit_frames_to_grid(const FrameSet& frames, const Grid& grid, double max_error_degrees) {
    CodedTrack track{grid, std::vector<Digits>(frames.rotations.size())};
    search_frames(frames, track);
    return is_within(frames, track, max_error_degrees) ? std::optional(std::move(track)) : std::nullopt;
}

// The finest grids whose codes fit in `bits`.
std::array<Grid, 3> frame_grids(unsigned bits) {
    std::uint32_t levels = 3;
    while (code_bits(centred_grid(levels + 1, 8)) <= bits) ++levels;
    const std::uint32_t odd = (levels - 1) | 1;  // The largest odd number up to `levels`.
    return {end_inclusive_grid(odd, 8), centred_grid(odd, 8), centred_grid(levels, 8)};
}

}  // namespace

Quat frame_rotation(const Vec3& normal, const Vec3& tangent) {
    const Vec3& t = tangent;
    const Vec3 b = cross(normal, tangent);
    const Vec3& n = normal;
    // Each row is the quaternion times four of one of its components. The largest is the best conditioned.
    const std::array<Vec4, 4> rows{{{1 + t[0] - b[1] - n[2], b[0] + t[1], n[0] + t[2], b[2] - n[1]},
                                    {b[0] + t[1], 1 - t[0] + b[1] - n[2], n[1] + b[2], n[0] - t[2]},
                                    {n[0] + t[2], n[1] + b[2], 1 - t[0] - b[1] + n[2], t[1] - b[0]},
                                    {b[2] - n[1], n[0] - t[2], t[1] - b[0], 1 + t[0] + b[1] + n[2]}}};
    std::size_t best = 0;
    for (std::size_t k = 1; k < 4; ++k) {
        if (rows[k][k] > rows[best][best]) best = k;
    }
    return narrow(scalar::normalise(rows[best]));
}

CodedTrack fit_frames_to_bits(const FrameSet& frames, unsigned bits) {
    // The grids' worst cases are within a tenth of each other, so the sum decides: it favours exact flat faces on
    // a hard-surface mesh even when a few bevels are off the axes.
    CodedTrack track{{}, std::vector<Digits>(frames.rotations.size())};
    Grid best;
    double least = std::numeric_limits<double>::infinity();
    for (const Grid& grid : frame_grids(bits)) {
        track.grid = grid;
        const double sum = search_frames(frames, track).sum;
        if (sum < least) {
            least = sum;
            best = grid;
        }
    }
    if (track.grid != best) {
        track.grid = best;
        search_frames(frames, track);
    }
    return track;
}

std::optional<CodedTrack> fit_frames_to_error(const FrameSet& frames, double max_error_degrees, Layout layout) {
    if (layout == Layout::stream) {
        // An axis-aligned frame is no farther from its lattice point than a float's rounding.
        constexpr double float_rounding_degrees = 1e-4;
        const double aligned_degrees = std::min(max_error_degrees, float_rounding_degrees);
        if (auto track = fit_frames_to_grid(frames, end_inclusive_grid(3, 8), aligned_degrees)) return track;
        if (auto track = fit_scattered_frames(frames, max_error_degrees)) return track;
    }
    // Codes are whole bytes, so at each size the finest grid costs no more than a coarser one.
    for (const unsigned bits : {16U, 24U, 32U, 40U, 48U}) {
        for (const Grid& grid : frame_grids(bits)) {
            if (auto track = fit_frames_to_grid(frames, grid, max_error_degrees)) return track;
        }
    }
    return std::nullopt;
}

}  // namespace cubewarp
