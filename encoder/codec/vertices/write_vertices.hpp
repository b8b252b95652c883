// Codes a motion as a payload of mode VERTICES.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "encoder/codec/vertices/motion.hpp"
#include "encoder/support/workers.hpp"

namespace cubewarp::wavelet {

// Every offset decodes within its limit. Nothing if a limit is finer than the format can hold, which is about 1/20,000
// of the offsets around it. The motion has from 1 to vertices::max_vertices vertices, and at least one frame.
std::optional<std::vector<std::uint8_t>> write_vertices(const Motion& motion, const Workers& workers);

}  // namespace cubewarp::wavelet
