#include "encoder/kinds/flipbooks/offset_limits.hpp"

#include <algorithm>
#include <cmath>

namespace cubewarp::wavelet {
namespace {

using flipbook::Blend;

// Where a normal all but cancels on its way to the next, it has no direction to keep.
constexpr double least_share_of_length = 0.05;

// The fitter squares its limits, and the squares must stay normal floats.
constexpr double smallest_limit = 1e-18;
constexpr double largest_limit = 1e18;

double largest_length(std::span<const Float3> offsets) {
    double largest = 0;
    for (const Float3& offset : offsets) largest = std::max(largest, dot(to_vec3(offset), to_vec3(offset)));
    return std::sqrt(largest);
}

// A player's sums are floats, in the source and in the result.
double player_rounding(std::span<const Float3> bases, const Motion& motion) {
    return 0x1p-22 * (largest_length(bases) + largest_length(motion.offsets));
}

double shortest_between(const Vec3& from, const Vec3& to) {
    const Vec3 way = minus(to, from);
    Vec3 nearest = from;
    if (dot(way, way) > 0) add_scaled(nearest, way, std::clamp(-dot(from, way) / dot(way, way), 0.0, 1.0));
    const auto [shorter, longer] = std::minmax({length(from), length(to)});
    return std::max(length(nearest), least_share_of_length * (shorter > 0 ? shorter : longer));
}

void limit_segment(std::span<const Float3> bases, const Blend& from, const Blend& to, Motion& motion) {
    for (std::size_t vertex = 0; vertex < motion.vertex_count; ++vertex) {
        const auto normal = [&](const Blend& blend) {
            Vec3 sum = to_vec3(bases[vertex]);
            for (const flipbook::Share& share : blend) {
                if (share.target < motion.frame_count)
                    add_scaled(sum, to_vec3(motion.at(share.target, vertex)), share.weight);
            }
            return sum;
        };
        const auto shortest = static_cast<float>(shortest_between(normal(from), normal(to)));
        for (const Blend* blend : {&from, &to}) {
            for (const flipbook::Share& share : *blend) {
                if (share.target >= motion.frame_count || shortest == 0) continue;
                float& limit = motion.limits[share.target * motion.vertex_count + vertex];
                limit = std::min(limit, shortest * motion.bound);
            }
        }
    }
}

}  // namespace

bool limit_positions(const flipbook::Flipbook& book, std::span<const Float3> bases, double distance, Motion& motion) {
    const double bound = distance / (book.largest_scale * book.largest_sum) - player_rounding(bases, motion);
    motion.bound = static_cast<float>(std::min(bound, largest_limit));
    return motion.bound > smallest_limit;
}

bool limit_normals(const Scene& scene, const flipbook::Flipbook& book, std::span<const Float3> bases, double degrees,
                   Motion& motion) {
    // The tangent of half the angle is at least half the angle, and this needs no maths library.
    const double half = degrees / degrees_per_radian / 2 / book.unevenness;
    const double bound =
        2 * half / (1 + half * half) / book.largest_sum - player_rounding(bases, motion) / least_share_of_length;
    if (!(bound > 1e-9)) return false;
    motion.bound = static_cast<float>(bound);
    motion.limits.assign(motion.offsets.size(), motion.bound);

    for (const std::size_t node : book.nodes) {
        const Blend rest = flipbook::blend_of(scene.nodes[node].weights);
        limit_segment(bases, rest, rest, motion);
    }
    for (const flipbook::Playback& playback : book.playbacks) {
        for (std::size_t key = 0; key < playback.keys.size(); ++key) {
            const bool holds = playback.step || key + 1 == playback.keys.size();
            limit_segment(bases, playback.keys[key], playback.keys[holds ? key : key + 1], motion);
        }
    }
    return std::ranges::min(motion.limits) > smallest_limit;
}

}  // namespace cubewarp::wavelet
