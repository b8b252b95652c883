// Turns a document into files, and writes them so that the output appears whole or not at all.
#pragma once

#include <cstdint>
#include <filesystem>
#include <span>
#include <string>
#include <vector>

#include "decoder/gltf/assemble.hpp"
#include "decoder/gltf/document.hpp"

namespace cubewarp {

struct Output {
    struct File {
        std::filesystem::path path;
        Rope contents;
        bool is_new = false;  // Its name was free when it was chosen, so it may replace nothing.
    };

    std::vector<File> files;         // The model last, so that it never names a file that is not there yet.
    std::uint64_t loaded_bytes = 0;  // What a reader with the extensions fetches: no fallback, but every image.
    std::vector<std::filesystem::path> stale;  // The last run's side files, which go once the rest is in place.

    // Adds a report. Throws if it would replace one of the output's files, or one of these resolved paths.
    void add_text(const std::filesystem::path& path, const std::string& text,
                  std::span<const std::filesystem::path> sources);
};

// Absolute and without links, so that two names for one file compare equal.
std::filesystem::path resolved(const std::filesystem::path& path);

// In lower case, with its dot.
std::string extension_of(const std::filesystem::path& path);
bool is_model_name(const std::filesystem::path& path);

// Throws std::invalid_argument unless the name ends in .glb, .gltf, .vrm or .vrma.
void check_output_path(const std::filesystem::path& path);

// No side file replaces the document's own or another model's. With `split_clips`, a .gltf gets a file for the views
// of each clip, and one for the views that clips share.
Output plan_output(Document& document, const std::filesystem::path& path, bool fallback, bool split_clips = false);

// If it throws, the files that were there are as they were. See staging.hpp for a NameTaken.
void write_files(const Output& output);

}  // namespace cubewarp
