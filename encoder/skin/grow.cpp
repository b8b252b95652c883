// A cluster starts from a seed and spreads over the mesh's edges, taking each point that its rigid motion predicts well
// enough. Seeds are tried from the most rigid part of the surface on, so that clusters meet where the surface bends.
#include "encoder/skin/grow.hpp"

#include <numeric>
#include <optional>

#include "encoder/skin/transforms.hpp"

namespace cubewarp::skin {
namespace {

// How far a cluster may miss a point, in tolerances. It is generous because blending removes most of a rigid cluster's
// error, and because joints are added later but never merged.
constexpr double first_reach = 4;

// Besides doubling, a cluster may take this many points between fits, so that a lone seed gets enough to fix a
// rotation.
constexpr std::size_t least_growth = 4;

// The points whose edges change their lengths least come first.
std::vector<std::uint32_t> order_seeds(const Motion& motion) {
    std::vector<double> strain(motion.point_count());
    for (std::size_t point = 0; point < strain.size(); ++point) {
        for (const std::uint32_t other : motion.neighbours[point]) {
            const auto rest = static_cast<float>(length(minus(motion.rest[other], motion.rest[point])));
            BlockFloats sum = BlockFloats::Zero();
            for (std::size_t block = 0; block < motion.block_count; ++block) {
                const BlockVectors edge = motion.path(other)[block] - motion.path(point)[block];
                sum += (squared_lengths(edge).sqrt() - rest).square();
            }
            strain[point] = std::max(strain[point], sum_of_frames(sum));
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
        const BlockVectors miss = joint.move(block, local) - motion.path(point)[block];
        if (squared_lengths(miss).maxCoeff() > reach * reach) return false;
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
                moments[block].add(member, BlockFloats::Ones(),
                                   motion.path(member.point)[block] - motion.path(seed)[block]);
        }
        for (std::size_t frame = 0; frame < motion.frame_count(); ++frame)
            joint.set_key(frame, {motion.at(seed, frame)});
        for (std::size_t block = 0; block < motion.block_count; ++block)
            solve_keys(motion, tolerance, seed, moments[block], block, joint);

        for (std::size_t i = 0; i < claimed.size() && claimed.size() < 2 * fitted + least_growth; ++i) {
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
    assert(tolerance > 0 && most_joints > 0);
    const std::vector<std::uint32_t> seeds = order_seeds(motion);
    // It ends, because every point is linked to every other and a long enough reach claims them all.
    for (double reach = first_reach * tolerance;; reach *= 2) {
        if (auto rig = grow_all(motion, tolerance, reach, seeds, most_joints)) return std::move(*rig);
    }
}

}  // namespace cubewarp::skin
