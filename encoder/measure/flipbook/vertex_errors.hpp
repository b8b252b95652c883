// Measures how far a flipbook's replacement strays from it, by playing both as an engine would.
#pragma once

#include "encoder/measure/flipbook/flipbook.hpp"
#include "encoder/support/workers.hpp"

namespace cubewarp::flipbook {

// Distances are in world space.
struct VertexErrors {
    double at_frames = 0;  // At every key, and at rest.
    double between_frames = 0;
    double kg_percent = 0;      // Karni and Gotsman's: the errors' norm over that of the vertices about their mean.
    double normal_degrees = 0;  // At the same moments as `at_frames`.
    double normal_degrees_sum = 0;
    std::size_t normal_count = 0;

    double largest() const { return std::max(at_frames, between_frames); }
};

// The result must have the same nodes, clips and vertex order. Its mesh may be morphed or skinned.
VertexErrors measure_vertices(const Scene& source, const Flipbook& book, const Scene& result, const Workers& workers);

}  // namespace cubewarp::flipbook
