// The encoder's pipeline: read, find, quantise, rewrite, verify, write.
#pragma once

#include <filesystem>
#include <functional>

#include <cubewarp/encoder.hpp>

#include "decoder/gltf/document.hpp"
#include "encoder/report/report.hpp"
#include "encoder/support/workers.hpp"

namespace cubewarp {

// Throws std::invalid_argument, in the command line's terms.
void check_options(const EncodeOptions& options);

// Rewrites the document in memory, and measures the result. The report lacks only the files' names and sizes.
// `meanwhile` runs during the measuring, and may do anything with the finished document.
Report encode_document(
    Document& document, const EncodeOptions& options, const Workers& workers,
    const std::function<void()>& meanwhile = [] {});

struct EncodePaths {
    std::filesystem::path input, output;
    std::filesystem::path report = {};  // Written together with the output, if it is not empty.
    bool embed_images = false;          // Even in a .gltf, where they would otherwise stay files.
};

Report encode_paths(const EncodePaths& paths, const EncodeOptions& options, Progress* progress = nullptr);

}  // namespace cubewarp
