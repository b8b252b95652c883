// The peer's last step, from its normalised integers to floats. It is vectorised like our own kernels, so the
// comparison does not hang on how a plain loop happens to compile.
#pragma once

#include <cstddef>
#include <cstdint>

namespace cubewarp::bench {

void shorts_to_floats(const std::int16_t* shorts, std::size_t count, float* to);

// Four bytes of normal and four of tangent for each vertex, to seven floats. Writes one float past the last normal.
void bytes_to_frames(const std::int8_t* normals, const std::int8_t* tangents, std::size_t count, float* normals_to,
                     float* tangents_to);

}  // namespace cubewarp::bench
