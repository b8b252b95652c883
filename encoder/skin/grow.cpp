#include "encoder/skin/grow.hpp"

#include <numeric>
#include <optional>

#include "encoder/skin/transforms.hpp"

namespace cubewarp::skin {
namespace {

// Blending removes most of a rigid cluster's error, and joints are added later but never merged.
constexpr double first_slack = 4;

// The points whose edges change their lengths least come first.
std::vector<std::uint32_t> order_seeds(const Motion& motion) {
    std::vector<double> strain(motion.point_count());
    for (std::size_t point = 0; point < strain.size(); ++point) {
        for (const std::uint32_t other : motion.neighbours[point]) {
            const Lanes rest = all(static_cast<float>(length(minus(motion.rest[other], motion.rest[point]))));
            Lanes sum{};
            for (std::size_t block = 0; block < motion.block_count; ++block) {
                const Triple edge = motion.path(other)[block] - motion.path(point)[block];
                const Lanes change = root(inner(edge, edge)) - rest;
                sum = sum + change * change;
            }
            strain[point] = std::max(strain[point], total(sum));
        }
    }
    std::vector<std::uint32_t> seeds(strain.size());
    std::iota(seeds.begin(), seeds.end(), 0);
    std::ranges::stable_sort(seeds, {}, [&](std::uint32_t point) { return strain[point]; });
    return seeds;
}

bool predicts(const Motion& motion, const Joint& joint, std::size_t point, double reach) {
    const Local local = joint.local(motion.rest[point]);
    for (std::size_t block = 0; block < motion.block_count; ++block) {
        const Triple miss = joint.move(block, local) - motion.path(point)[block];
        if (std::ranges::max(inner(miss, miss)) > reach * reach) return false;
    }
    return true;
}

// Claims the free points that the joint predicts, ring by ring, and fits it again each time that they double.
void grow_one(const Motion& motion, double tolerance, double reach, std::uint32_t seed, Rig& rig) {
    const Binding binding = Binding::rigid(rig.joints.size());
    Joint& joint = rig.joints.emplace_back(motion.rest[seed], motion.block_count);
    std::vector<Moments> moments(motion.block_count);
    std::vector<std::uint32_t> claimed{seed};
    rig.bindings[seed] = binding;
    for (std::size_t fitted = 0; fitted < claimed.size();) {
        for (; fitted < claimed.size(); ++fitted) {
            const Member member{claimed[fitted], 1, joint.local(motion.rest[claimed[fitted]])};
            for (std::size_t block = 0; block < motion.block_count; ++block)
                moments[block].add(member, all(1), motion.path(member.point)[block] - motion.path(seed)[block]);
        }
        for (std::size_t frame = 0; frame < motion.frame_count(); ++frame)
            joint.set_key(frame, {motion.at(seed, frame)});
        for (std::size_t block = 0; block < motion.block_count; ++block)
            solve_keys(motion, tolerance, seed, moments[block], block, joint);

        for (std::size_t i = 0; i < claimed.size() && claimed.size() < 2 * fitted + 4; ++i) {
            for (const std::uint32_t next : motion.neighbours[claimed[i]]) {
                if (rig.bindings[next].count > 0 || !predicts(motion, joint, next, reach)) continue;
                rig.bindings[next] = binding;
                claimed.push_back(next);
            }
        }
    }
}

std::optional<Rig> grow_all(const Motion& motion, double tolerance, double reach, std::span<const std::uint32_t> seeds,
                            std::size_t most_joints) {
    Rig rig{{}, std::vector<Binding>(motion.point_count())};
    for (const std::uint32_t seed : seeds) {
        if (rig.bindings[seed].count > 0) continue;
        if (rig.joints.size() == most_joints) return std::nullopt;
        grow_one(motion, tolerance, reach, seed, rig);
    }
    return rig;
}

}  // namespace

Rig grow_clusters(const Motion& motion, double tolerance, std::size_t most_joints) {
    const std::vector<std::uint32_t> seeds = order_seeds(motion);
    // It ends, because every point is linked to every other and a long enough reach claims them all.
    for (double reach = first_slack * tolerance;; reach *= 2) {
        if (auto rig = grow_all(motion, tolerance, reach, seeds, most_joints)) return std::move(*rig);
    }
}

}  // namespace cubewarp::skin
