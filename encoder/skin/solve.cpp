#include "encoder/skin/solve.hpp"

#include <cassert>

// Eigen's own SIMD sums in an order that depends on the processor, and the output must not.
#define EIGEN_DONT_VECTORIZE
#include <Eigen/Cholesky>
#include <Eigen/Geometry>
#include <Eigen/SVD>

namespace cubewarp::skin {
namespace {

Eigen::JacobiSVD<Eigen::Matrix3d> decompose(const Square3& columns) {
    Eigen::Matrix3d matrix;
    for (int k = 0; k < 3; ++k) matrix.col(k) = Eigen::Vector3d(columns[k].data());
    return matrix.jacobiSvd(Eigen::ComputeFullU | Eigen::ComputeFullV);
}

Eigen::Matrix3d right_handed(Eigen::Matrix3d axes) {
    axes.col(2) = axes.col(0).cross(axes.col(1));
    return axes;
}

}  // namespace

// Kabsch's method: U Vᵀ, with the sign of the weakest axis chosen so that it does not reflect.
std::array<double, 4> best_rotation(const Square3& covariance) {
    const auto svd = decompose(covariance);
    if (svd.info() != Eigen::Success) return {0, 0, 0, 1};
    const Eigen::Matrix3d rotation = right_handed(svd.matrixU()) * right_handed(svd.matrixV()).transpose();
    const Eigen::Quaterniond q(rotation);
    return {q.x(), q.y(), q.z(), q.w()};
}

Square3 principal_axes(const Square3& symmetric) {
    const auto svd = decompose(symmetric);
    const Eigen::Matrix3d axes =
        svd.info() == Eigen::Success ? right_handed(svd.matrixU()) : Eigen::Matrix3d::Identity();
    Square3 columns;
    for (int k = 0; k < 3; ++k) columns[k] = {axes(0, k), axes(1, k), axes(2, k)};
    return columns;
}

// By a Lagrange multiplier, the weights are proportional to gram⁻¹ (1, …, 1).
std::array<double, 4> best_weights(const Square4& gram, std::size_t count) {
    assert(count >= 1 && count <= 4);
    // Joints that move alike make the matrix singular, and its sums were made in floats.
    constexpr double ridge = 1e-5;
    Eigen::Matrix4d matrix = Eigen::Matrix4d::Identity();
    Eigen::Vector4d ones = Eigen::Vector4d::Zero();
    for (int i = 0; i < static_cast<int>(count); ++i) {
        matrix.col(i) = Eigen::Vector4d(gram[i].data());
        matrix(i, i) += ridge * (matrix(i, i) + ridge);
        ones(i) = 1;
    }
    const Eigen::Vector4d w = matrix.llt().solve(ones);
    const double sum = w.sum();
    return {w(0) / sum, w(1) / sum, w(2) / sum, w(3) / sum};
}

}  // namespace cubewarp::skin
