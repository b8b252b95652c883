// What `encode` and `compare` found, as data. report_text.hpp prints it. docs/command-line.md lists the JSON's members.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "decoder/gltf/json.hpp"
#include "encoder/measure/errors.hpp"
#include "encoder/rewrite/install.hpp"

namespace cubewarp {

constexpr ByKind<std::string_view> kind_keys{{"tracks", "frames", "instances", "splats"}};
constexpr ByKind<std::string_view> kind_titles{
    {"rotation tracks", "tangent frames", "instance rotations", "splat rotations"}};

constexpr std::string_view vectors_title = "translations, scales";
constexpr std::string_view morphs_title = "morph targets";

struct Report {
    struct Sizes {
        std::uint64_t before = 0, after = 0;
    };

    // A ErrorStats whose place no longer needs the scene.
    struct Measured {
        Measured(const Scene& source, const ErrorStats& spread);

        double largest, mean;
        std::size_t count;
        std::string where;
        Json worst;
    };

    struct Skipped {
        std::string_view key, title;
        std::string reason, first;
        std::size_t count;
    };

    struct CodedFlipbook {
        std::size_t mesh = 0, vertices = 0, frames = 0;
        std::string label;
        Tally positions, normals;  // An item is a vertex in a frame.
        double diagonal = 0, largest = 0, kg_percent = 0;
        std::optional<double> normal_degrees;  // If its normals are morphed.

        // Zero in a comparison, which does not know what the sizes are made of.
        double bits_per_vertex_per_frame() const {
            return 8.0 * static_cast<double>(positions.bytes_after + normals.bytes_after) /
                   static_cast<double>(vertices * frames);
        }
    };

    std::string input, output;
    Sizes file_bytes, binary_bytes;
    ByKind<Tally> tallies{};
    ByKind<std::optional<Measured>> degrees;
    std::optional<Measured> degrees_anywhere, pose;
    Tally vectors;  // Translation and scale tracks.
    std::optional<Measured> translations;
    std::vector<CodedFlipbook> flipbooks;
    std::size_t added_sign_flips = 0, handedness_flips = 0;
    std::vector<Skipped> left_alone;
    std::vector<std::string> warnings, notes;

    void add_errors(const Scene& source, const Errors& errors);
    void add_coding(const Scene& source, const ByKind<Tally>& coded, std::span<const LeftAlone> skipped);
    void add_left_alone(Skipped item);

    Json to_json() const;
};

// A file's name need not be UTF-8, which the library would refuse to write.
std::string dump_report(const Json& report);

}  // namespace cubewarp
