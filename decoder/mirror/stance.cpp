// Each of the rig's stances is scored by how far the lines between opposite joints stray from the plane's normal. That
// is done for the given plane, and then for the plane that suits the stance best.
#include "decoder/mirror/stance.hpp"

#include <algorithm>
#include <cassert>

namespace cubewarp::runtime {
namespace {

// A later stance must bring the mismatch down to this share of the best so far. One that is turned has had its plane
// fitted to it, and so must do better still.
constexpr double clearly_better = 0.5;
constexpr double clearly_better_turned = 0.25;
// And down by this much, so that rounding alone never displaces a stance that is symmetric.
constexpr double mismatch_noise = 1e-4;

// A joint is off centre if it lies this share of the rig's size from the middle of the others.
constexpr double off_centre_share = 0.05;

// From each joint to its opposite. In a symmetric stance they all lie along the plane's normal.
std::vector<Vec3> spans_of(std::span<const Affine> world, std::span<const std::size_t> opposites) {
    std::vector<Vec3> spans;
    for (std::size_t node = 0; node < world.size(); ++node) {
        if (opposites[node] == none || opposites[node] <= node) continue;
        const Vec3 across = minus(world[node].origin(), world[opposites[node]].origin());
        if (length(across) > 0) spans.push_back(across);
    }
    return spans;
}

Vec3 common_direction(std::span<const Vec3> spans) {
    const Vec3 longest = std::ranges::max(spans, {}, length);
    Vec3 sum{};
    for (const Vec3& span : spans) add_scaled(sum, span, dot(span, longest) < 0 ? -1 : 1);
    return scaled(sum, 1 / length(sum));
}

// From 0 if the spans all lie along the normal, to 1 if they all lie in the plane.
double mismatch(std::span<const Vec3> spans, const Vec3& normal) {
    double aside = 0;
    double size = 0;
    for (const Vec3& span : spans) {
        aside += length(cross(span, normal));
        size += length(span);
    }
    return aside / size;
}

}  // namespace

// The first choice stands, unless a later one is clearly more symmetric.
Stance choose_stance(const Rig& rig, std::span<const std::size_t> opposites, Plane plane) {
    assert(opposites.size() == rig.bones.size());
    Vec3 along_axis{};
    along_axis[static_cast<std::size_t>(plane)] = 1;
    Stance best{rig.stances.front(), along_axis};
    double least = mismatch(spans_of(best.world, opposites), along_axis);
    for (const bool turned : {false, true}) {
        for (const std::vector<Affine>& world : rig.stances) {
            const std::vector<Vec3> spans = spans_of(world, opposites);
            // One pair is symmetric about some plane in any pose.
            if (turned && spans.size() < 2) continue;
            const Vec3 normal = turned ? common_direction(spans) : along_axis;
            const double error = mismatch(spans, normal);
            if (error < (turned ? clearly_better_turned : clearly_better) * least - mismatch_noise) {
                best = {world, normal};
                least = error;
            }
        }
    }
    return best;
}

std::vector<std::size_t> off_centre_joints(const Rig& rig, std::span<const std::size_t> opposites,
                                           const Stance& stance) {
    const auto height = [&](std::size_t node) { return dot(stance.world[node].origin(), stance.normal); };
    std::vector<std::size_t> joints;
    std::vector<double> middles;
    for (std::size_t node = 0; node < opposites.size(); ++node) {
        if (opposites[node] == none || !rig.bones[node].is_joint || rig.bones[node].is_expression) continue;
        joints.push_back(node);
        middles.push_back((height(node) + height(opposites[node])) / 2);
    }
    std::erase_if(middles, [](double middle) { return std::isnan(middle); });
    if (middles.empty()) return {};
    std::ranges::sort(middles);
    const double median = middles[middles.size() / 2];
    double size = 0;
    for (const std::size_t node : joints)
        size = std::max(size, length(minus(stance.world[node].origin(), stance.world[joints.front()].origin())));
    std::erase_if(joints, [&](std::size_t node) {
        return opposites[node] != node || !(std::abs(height(node) - median) > off_centre_share * size);
    });
    return joints;
}

}  // namespace cubewarp::runtime
