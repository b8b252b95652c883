#include "encoder/files/save.hpp"

#include <algorithm>
#include <set>
#include <stdexcept>

#include "decoder/gltf/printable.hpp"
#include "decoder/gltf/resources.hpp"
#include "decoder/gltf/uri.hpp"
#include "encoder/files/side_names.hpp"
#include "encoder/rewrite/compact_clips.hpp"
#include "encoder/rewrite/owners.hpp"

namespace cubewarp {
namespace {

namespace fs = std::filesystem;

Rope rope_of(const std::string& text) {
    Rope rope;
    rope.append(Bytes(std::vector<std::uint8_t>(text.begin(), text.end())));
    return rope;
}

// A .gltf's images stay files, copied to where their URIs lead from the output. One that would land outside its
// folder, or on a different file, goes into the buffer instead.
void place_images(Document& document, const fs::path& folder, Output& output) {
    std::set<fs::path> placed;
    for (std::size_t i = 0; i < document.images.size(); ++i) {
        if (!document.images[i] || document.images[i]->path.empty()) continue;
        const ImageFile image = *document.images[i];
        const std::string name = paths_of_uri(text(array_member(document.json, "images")[i], "uri")).front();
        const fs::path relative = fs::path(name).lexically_normal();
        const fs::path path = resolved(folder / relative);
        std::error_code error;
        const bool exists = fs::exists(path, error);
        const bool in_place = path == image.path || (fs::file_size(path, error) == image.data.size() &&
                                                     std::ranges::equal(read_file(path), image.data));
        if (!in_place && (exists || relative.is_absolute() || *relative.begin() == "..")) {
            embed_image(document, i);
        } else if (placed.insert(path).second) {
            output.loaded_bytes += image.data.size();
            if (!in_place) output.files.push_back({path, {{image.data}, image.data.size()}, true});
        }
    }
}

}  // namespace

fs::path resolved(const fs::path& path) {
    std::error_code error;
    const fs::path real = fs::weakly_canonical(fs::absolute(path, error), error);
    return error ? path : real;
}

std::string extension_of(const fs::path& path) {
    return lower_case(path.extension().string());
}

bool is_model_name(const fs::path& path) {
    const std::string extension = extension_of(path);
    return extension == ".glb" || extension == ".gltf" || extension == ".vrm" || extension == ".vrma";
}

void check_output_path(const fs::path& path) {
    if (!is_model_name(path))
        throw std::invalid_argument("the output " + in_quotes(path.string()) +
                                    " must end in .glb, .gltf, .vrm or .vrma");
}

void Output::add_text(const fs::path& path, const std::string& text, std::span<const fs::path> sources) {
    const bool taken =
        std::ranges::any_of(files, [&](const File& file) { return resolved(file.path) == resolved(path); });
    if (taken || std::ranges::count(sources, resolved(path)) > 0)
        throw Error("", "the report would replace one of the model's files", path.string());
    files.insert(files.begin(), {path, rope_of(text)});
}

Output plan_output(Document& document, const fs::path& path, bool fallback, bool split_clips) {
    Output output;
    const bool as_text = extension_of(path) == ".gltf";
    if (as_text && !document.extra_chunks.empty()) {
        throw Error("", "a .gltf cannot hold this file's extra GLB chunks; write a .glb instead");
    }
    // A reader without the extensions needs every channel spelled out.
    if (!fallback) compact_clips(document);
    if (as_text) {
        place_images(document, fs::absolute(path).parent_path(), output);
    } else {
        embed_images(document);
    }

    SideNames names(path, document.files);
    const auto add_side_buffer = [&](std::size_t buffer, const Rope& contents, const std::string& suffix) {
        const fs::path side = names.choose(suffix);
        std::error_code error;
        output.files.push_back({side, contents, !fs::exists(fs::symlink_status(side, error))});
        array_member(document.json, "buffers")[buffer]["uri"] =
            percent_encode(output.files.back().path.filename().string());
    };
    const Assembly assembly = assemble(document, as_text && split_clips ? view_owners(document.json) : Owners());
    for (const SideBuffer& side_buffer : assembly.side_buffers) {
        const std::string name =
            side_buffer.group == several_clips ? "shared" : "clip" + std::to_string(clip_of(side_buffer.group));
        add_side_buffer(side_buffer.buffer, side_buffer.contents, name + ".bin");
        output.loaded_bytes += side_buffer.contents.size;
    }
    for (const Placeholder& placeholder : assembly.placeholders) {
        if (!fallback || placeholder.decoded.pieces.empty()) continue;
        const std::string prefix = placeholder.compression == cubewarp_extension  ? ""
                                   : placeholder.compression == meshopt_extension ? "meshopt."
                                                                                  : "khr-meshopt.";
        add_side_buffer(placeholder.buffer, placeholder.decoded, prefix + "fallback.bin");
        document.list_extension("extensionsRequired", placeholder.compression, false);
    }
    if (as_text && assembly.binary.size > 0) {
        add_side_buffer(0, assembly.binary, "bin");
        output.loaded_bytes += assembly.binary.size;
    }
    if (as_text) output.stale = names.left_over();
    output.files.push_back(
        {path, as_text ? rope_of(print_json(document.json) + "\n") : make_glb(document, assembly.binary)});
    output.loaded_bytes += output.files.back().contents.size;
    return output;
}

}  // namespace cubewarp
