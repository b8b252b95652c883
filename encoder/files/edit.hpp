// Reads a model, changes it, and writes it whole or not at all.
#pragma once

#include <algorithm>

#include "decoder/gltf/read.hpp"
#include "encoder/files/save.hpp"

namespace cubewarp {

// A model that stays encoded keeps its fallback and its split clips. Returns the warnings.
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
        const auto holds_clip = [](const Json& buffer) {
            return text(buffer, "uri").find(".clip") != std::string_view::npos;
        };
        const bool split = extension_of(output) == ".gltf" &&
                           std::ranges::any_of(array_member(document.json, "buffers"), holds_clip) &&
                           std::ranges::count(document.views, cubewarp_extension, &View::compression) > 0;
        write_files(plan_output(document, output, fallback, split));
        return document.warnings;
    });
}

}  // namespace cubewarp
