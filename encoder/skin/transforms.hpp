// Fits the joints' keys while the weights stay as they are.
#pragma once

#include "encoder/skin/rig.hpp"

namespace cubewarp::skin {

// All that least squares needs to know of a joint's points in one block of frames.
struct Moments {
    BlockFloats mass = BlockFloats::Zero();

    // Weighted sums: of the points in the joint's space, of their squares, and of where they should go.
    BlockVectors source = BlockVectors::Zero();
    BlockVectors squares = BlockVectors::Zero();
    BlockVectors goal = BlockVectors::Zero();

    // Of where they should go, times where they are. Then the same for their normals.
    BlockMatrices covariance = zero_matrices();
    BlockMatrices normal_covariance = zero_matrices();

    // The joint should add `wanted` to the point, beyond the weight times its present translation.
    [[gnu::always_inline]] void add(const Member& member, const BlockFloats& emphasis, const BlockVectors& wanted) {
        const BlockFloats share = emphasis * (member.weight * member.weight);
        const BlockVectors pull = scaled_by(wanted, emphasis * member.weight);
        mass += share;
        goal += pull;
        for (int k = 0; k < 3; ++k) {
            source.col(k) += share * member.local[k];
            squares.col(k) += share * (member.local[k] * member.local[k]);
            covariance[k] += pull * member.local[k];
        }
    }
};

// Sets the keys of a block. Where the points are too few to fix a rotation, the edges around `anchor` settle it, so
// that normals still turn with the surface.
void solve_keys(const Motion& motion, double tolerance, std::size_t anchor, const Moments& moments, std::size_t block,
                Joint& joint);

// Centres each pivot among its points, and fits each joint in turn to what the others leave over.
void fit_transforms(const Motion& motion, double tolerance, const Emphasis& emphasis, Rig& rig, const Workers& workers);

// Lets a rigid joint scale, along the axes that suit it best, if that would remove much of its points' error.
bool try_scale(const Motion& motion, const Emphasis& emphasis, std::span<const Member> members, std::size_t joint,
               Rig& rig);

}  // namespace cubewarp::skin
