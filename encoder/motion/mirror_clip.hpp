// Adds a clip's mirror image to a document.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include <cubewarp/runtime.hpp>

#include "decoder/gltf/document.hpp"
#include "encoder/support/tolerance.hpp"

namespace cubewarp::motion {

struct MirrorOptions {
    std::string clip;
    Plane plane = Plane::yz;
    std::vector<std::pair<std::string, std::string>> pairs;
    std::optional<double> rotation_error_degrees;     // By default the new clip is coded only if the file has codes.
    std::optional<Tolerance> translation_error = {};  // Likewise, only if its translations are coded.
    std::optional<Tolerance> tolerance =
        {};  // For a packed file, whose new clip is packed unless one of those is given.
};

struct Mirrored {
    std::string name;
    std::size_t pair_count = 0;
    std::vector<std::string> unpaired;
    std::vector<std::string> off_centre;  // Taken for their own opposites, though they lie to one side.
    std::vector<std::string> split;       // Their matrices became translations, rotations and scales.
    std::vector<std::string> warnings;
    double largest_degrees = 0, largest_distance = 0;
    std::optional<double> pose_error;  // In place of those, if it is packed.
    Plane likely_plane = Plane::yz;
};

Mirrored mirror_clip(Document& document, const MirrorOptions& options);

// A JSON object from names to their opposites.
std::vector<std::pair<std::string, std::string>> read_pairs(const std::filesystem::path& path);

}  // namespace cubewarp::motion
