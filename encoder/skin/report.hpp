// What fit-skin did, for people and as JSON.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "encoder/measure/flipbook/vertex_errors.hpp"

namespace cubewarp::skin {

struct Skinned {
    std::size_t mesh = none;
    std::string label;
    std::size_t vertices = 0, frames = 0;
    bool has_normals = false;
    std::size_t joints = 0, scaling_joints = 0;
    double weights_per_vertex = 0;

    // Of binary data, beyond the static mesh.
    std::size_t bytes_before = 0, bytes_after = 0, track_bytes = 0;
    double bits_per_vertex_per_frame = 0;

    double diagonal = 0, tolerance = 0;
    flipbook::VertexErrors strays;
};

struct SkinReport {
    struct Skipped {
        std::size_t mesh;
        std::string label, reason;
    };

    std::string input, output;
    std::uint64_t file_bytes_before = 0, file_bytes_after = 0;
    std::vector<Skinned> skinned;
    std::vector<Skipped> left_alone;
    std::vector<std::string> warnings;

    Json to_json() const;
    std::string to_text() const;
};

}  // namespace cubewarp::skin
