// The linear algebra, behind plain arrays so that only one file compiles Eigen. Matrices are arrays of columns.
#pragma once

#include <array>
#include <cstddef>

namespace cubewarp::skin {

using Square3 = std::array<std::array<double, 3>, 3>;
using Square4 = std::array<std::array<double, 4>, 4>;

// The rotation R, as x, y, z, w, that maximises trace(Rᵀ covariance). It is never a reflection.
std::array<double, 4> best_rotation(const Square3& covariance);

// The eigenvectors of a symmetric matrix, in a right-handed order.
Square3 principal_axes(const Square3& symmetric);

// The `count` weights that add up to 1 and minimise wᵀ gram w. They may be negative.
std::array<double, 4> best_weights(const Square4& gram, std::size_t count);

}  // namespace cubewarp::skin
