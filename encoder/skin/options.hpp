// What fit-skin is asked for.
#pragma once

#include <cstddef>
#include <optional>

#include <cubewarp/read_options.hpp>

#include "encoder/support/tolerance.hpp"

namespace cubewarp::skin {

struct SkinOptions {
    Tolerance tolerance;
    std::size_t max_joints = 256;  // For each flipbook.
    std::optional<double> normal_error_degrees = {};
    bool meshopt = false;
    unsigned threads = 0;
    ReadOptions read = {};
};

}  // namespace cubewarp::skin
