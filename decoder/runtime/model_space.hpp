// From a pose's rotations, translations and scales to a matrix for each node, and from those to a skin's.
#pragma once

#include <cubewarp/runtime.hpp>

#include "decoder/math/affine.hpp"
#include "decoder/runtime/body.hpp"

namespace cubewarp::runtime {

Matrix4 matrix_of(const Affine& transform);

// Local transforms are kept as twelve planes, one for each element of a matrix, with a column for each node that moves.
// So a vector's worth of joints is converted at once, and the products read single floats, which needs no transposing.
struct ModelPlan {
    struct Step {
        std::uint32_t node, parent, column;
    };

    explicit ModelPlan(const Body& body);

    // With the columns of the nodes that are no joints, which never change.
    std::vector<float> make_planes(const Body& body) const;

    std::vector<Step> steps;  // The joints and all below them, parents first. A root's parent is the last matrix.
    std::size_t columns = 0;  // The joints' come first, up to a whole vector.
};

void find_model_matrices(const ModelPlan& plan, const PoseLayout& layout, const float* pose, float* planes,
                         Matrix4* matrices);

void find_skin_matrices(const Body::Skin& skin, const Matrix4* model, Matrix4* matrices);

}  // namespace cubewarp::runtime
