// Why an accessor must stay as it is, whatever kind of data it holds.
#pragma once

#include <string>

#include "decoder/scene/scene.hpp"

namespace cubewarp {

// A reason for the report, or nothing if its values can be read.
std::string obstacle_to_reading(const Accessor& accessor);

// The same, or why its values may not be replaced.
std::string obstacle_to_coding(const Document& document, const Scene& scene, std::size_t accessor);

// The same for all the attributes of a primitive.
std::string obstacle_to_coding(const Primitive& primitive);

// Without a view, whatever a sparse accessor leaves out is zero. That is no rotation and no normal.
inline bool leaves_zeros(const Accessor& accessor) {
    return !accessor.has_view() && accessor.sparse_values.count < accessor.count;
}

}  // namespace cubewarp
