// Fits each point's weights while the joints stay as they are.
#pragma once

#include "encoder/skin/rig.hpp"

namespace cubewarp::skin {

// A point takes up to `most` of the joints around it. Each further weight, and each finer step of the weights, must
// remove enough error to pay for its bits. With `most` at 1 this is the assignment step of k-means.
void fit_weights(const Motion& motion, double tolerance, const Emphasis& emphasis, std::size_t most, Rig& rig,
                 const Workers& workers);

}  // namespace cubewarp::skin
