// Finds which of a part's vertices are one, and which are twins at one point.
#pragma once

#include "encoder/codec/meshes/source_part.hpp"

namespace cubewarp::meshes {

// By source vertex, the first source vertex that is the same one, and the first at the same point.
struct Welding {
    std::vector<std::uint32_t> vertices, points;
};

// Directions at one position that differ by no more than an exporter's rounding become equal first, and their bounds
// shrink by as much.
Welding weld(SourcePart& part);

}  // namespace cubewarp::meshes
