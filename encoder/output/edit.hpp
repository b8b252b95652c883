// Reads a model, changes it, and writes it whole or not at all.
#pragma once

#include <algorithm>

#include "decoder/gltf/read.hpp"
#include "encoder/output/save.hpp"

namespace cubewarp {

// A model that had a fallback gets a new one. Returns the warnings.
template <class Edit>
std::vector<std::string> edit_file(const std::filesystem::path& input, const std::filesystem::path& output,
                                   const ReadOptions& options, Edit edit) {
    check_output_path(output);
    return naming_file(input, [&] {
        Document document = read_document(input, options);
        const bool fallback = std::ranges::any_of(compression_extensions, [&](std::string_view name) {
            return document.lists_extension("extensionsUsed", name) &&
                   !document.lists_extension("extensionsRequired", name);
        });
        edit(document);
        write_files(plan_output(document, output, fallback));
        return document.warnings;
    });
}

}  // namespace cubewarp
