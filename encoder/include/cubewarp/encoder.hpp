// Packs or encodes a glTF file. docs/command-line.md describes each option.
#pragma once

#include <filesystem>
#include <optional>
#include <string>

#include <cubewarp/codec.hpp>
#include <cubewarp/error.hpp>
#include <cubewarp/read_options.hpp>

namespace cubewarp {

// New members are only ever added at the end, with defaults that keep today's results.
struct EncodeOptions {
    ReadOptions read;

    // rotation_bits, or else pose_error_distance, replaces rotation_error_degrees.
    double rotation_error_degrees = 0.05;
    std::optional<unsigned> rotation_bits;      // 16 to 48.
    std::optional<double> pose_error_distance;  // In scene units.

    // frame_error_degrees replaces frame_bits.
    unsigned frame_bits = 16;  // 16, 24 or 32.
    std::optional<double> frame_error_degrees;

    std::optional<Layout> layout;  // By default, stream for tracks with an error bound and packed for the rest.
    bool keep_skewed_tangents = false;
    bool meshopt = false;
    bool fallback = false;
    unsigned threads = 0;  // 0 is one for each core. It never changes the output.

    bool split_clips = false;  // A .bin for each clip. The output must be a .gltf.

    std::optional<double> translation_error_distance;  // In scene units. Without it translations stay exact.

    // Without one of these two, flipbooks stay exact. If both are given, both hold.
    std::optional<double> vertex_error_distance;  // In scene units.
    std::optional<double> vertex_error_percent;   // Of the diagonal of each flipbook's first frame.
    double normal_error_degrees = 5;              // For the morphed normals of the flipbooks that are coded.

    // Percentages of the diagonal of the model at rest, for the two distances above. If both forms are given, both
    // hold.
    std::optional<double> pose_error_percent, translation_error_percent;

    // With a pose error, how far from a joint that carries no vertex it must hold. The distance replaces the
    // percentage.
    double min_reach_percent = 10;  // Of the diagonal of the joint's skeleton.
    std::optional<double> min_reach_distance;
};

// Writes `output` (.glb, .vrm or .gltf) whole or not at all, and returns the report as JSON text.
// Throws cubewarp::Error for a file or a bound that it refuses, and std::invalid_argument for an option out of range.
std::string encode_file(const std::filesystem::path& input, const std::filesystem::path& output,
                        const EncodeOptions& options = {});

// New members are only ever added at the end, with defaults that keep today's results. Each distance is in scene units,
// and replaces the percentage before it.
struct PackOptions {
    ReadOptions read;

    double tolerance_percent = 0.05;  // Of the diagonal of each character or moving part, at rest.
    std::optional<double> tolerance_distance;

    double position_error_percent = 0.005;  // The most that positions may take of it, of each mesh's diagonal.
    std::optional<double> position_error_distance;

    double min_reach_percent = 10;  // For a joint that carries no vertex, of the diagonal of its skeleton.
    std::optional<double> min_reach_distance;

    double normal_error_degrees = 1.2;
    double uv_error = 1.0 / 8192;
    bool keep_vertex_order = false;
    bool split_clips = false;  // A .bin for each clip. The output must be a .gltf.
    unsigned threads = 0;      // 0 is one for each core. It never changes the output.
};

// Makes the smallest file that looks the same. It writes, returns and throws as encode_file() does.
std::string pack_file(const std::filesystem::path& input, const std::filesystem::path& output,
                      const PackOptions& options = {});

}  // namespace cubewarp
