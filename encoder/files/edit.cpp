#include "encoder/files/edit.hpp"

#include <algorithm>
#include <map>

#include "decoder/gltf/uri.hpp"
#include "encoder/files/save.hpp"
#include "encoder/files/staging.hpp"
#include "encoder/rewrite/owners.hpp"

namespace cubewarp {
namespace {

bool is_encoded(const Document& document) {
    return std::ranges::count(document.views, cubewarp_extension, &View::compression) > 0;
}

bool has_fallback(const Document& document) {
    return std::ranges::any_of(compression_extensions, [&](std::string_view name) {
        return document.lists_extension("extensionsUsed", name) &&
               !document.lists_extension("extensionsRequired", name);
    });
}

// Without --split-clips the encoder stores everything in one buffer, so it is split if clips have one to themselves.
bool has_split_clips(Document& document, const std::filesystem::path& path) {
    if (!is_encoded(document)) return false;
    const Owners owners = view_owners(document.json);
    std::map<std::size_t, bool> only_clips;  // By buffer.
    for (std::size_t i = 0; i < owners.size(); ++i) {
        const Json& view = array_member(document.json, "bufferViews")[i];
        const std::string_view compression = document.views[i].compression;
        const std::size_t buffer = uint_member(compression.empty() ? view : *extension(view, compression), "buffer");
        only_clips.try_emplace(buffer, true).first->second &= owners[i] != the_model;
    }
    if (std::ranges::none_of(only_clips, [](const auto& entry) { return entry.second; })) return false;
    if (only_clips.size() > 1) return true;
    // One clip and no mesh make one buffer either way, and only its name tells.
    const Json& buffer = array_member(document.json, "buffers")[only_clips.begin()->first];
    return text(buffer, "uri") == percent_encode(path.stem().string() + ".clip0.bin");
}

}  // namespace

std::vector<std::string> edit_file(const std::filesystem::path& input, const std::filesystem::path& output,
                                   const ReadOptions& options, const std::function<void(Document&)>& edit) {
    check_output_path(output);
    const auto edit_once = [&] {
        Document document = read_document(input, options);
        const bool fallback = has_fallback(document);
        const bool split = has_split_clips(document, input);
        edit(document);
        write_files(plan_output(document, output, fallback, split && is_encoded(document)));
        return document.warnings;
    };
    return naming_file(input, [&] { return retrying_taken_names(edit_once); });
}

}  // namespace cubewarp
