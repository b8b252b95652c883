// Fits a skin with few joints: grow clusters, balance them, then refine, adding joints where the error stays.
#pragma once

#include "encoder/skin/survey.hpp"

namespace cubewarp::skin {

struct Fit {
    Rig rig;
    Survey errors;
};

// It aims well within the tolerance, to leave room for quantising the keys. With too few joints it ends outside it.
// The workers' own stages are too short to show, so it reports to `progress`, which may be null.
Fit fit_rig(const Motion& motion, double tolerance, std::size_t most_joints, const Workers& workers,
            Progress* progress);

}  // namespace cubewarp::skin
