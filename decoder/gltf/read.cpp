// Reading is a fixed order of stages, each of which relies on the checks before it: the container, the JSON and its
// structure, the size that it would decode to, and only then the buffers, views, accessors and images.
#include "decoder/gltf/read.hpp"

#include "decoder/gltf/check.hpp"
#include "decoder/gltf/packed_clips.hpp"
#include "decoder/gltf/resources.hpp"
#include "decoder/gltf/tolerate.hpp"
#include "decoder/gltf/views.hpp"

namespace cubewarp {
namespace {

void load_images(Document& document, Resources& resources) {
    for (const Json& image : array_member(document.json, "images")) {
        const std::string pointer = pointer_to("images", document.images.size()) + "/uri";
        const std::string_view uri = text(image, "uri");
        auto& file = document.images.emplace_back();
        if (uri.empty() || member(image, "bufferView") != nullptr) continue;
        file = resources.read(uri, pointer);
        if (file && !file->data.empty()) continue;
        document.warnings.push_back(pointer + ": " + in_quotes(uri) + (file ? " is empty" : " was not found") +
                                    ", so the image keeps its URI");
        file.reset();
    }
}

Document read(const Bytes& file, Resources resources, const ReadOptions& options) {
    const Container container = open_container(file);
    Document document = read_structure(file, container, options);
    load_buffers(document, container.binary, resources);
    load_views(document, options.max_decoded_bytes);
    tolerate_accessors(document, options.max_decoded_bytes);
    check_accessors(document);
    expand_packed_clips(document, options.max_decoded_bytes);
    load_images(document, resources);

    document.file_bytes = file.size();
    for (const auto& [path, bytes] : resources.files()) {
        document.files.push_back(path);
        document.file_bytes += bytes.size();
    }
    return document;
}

}  // namespace

Document read_structure(const Bytes& file, const Container& container, const ReadOptions& options) {
    Document document;
    document.json = parse_model(file, container, document.warnings);
    document.extra_chunks = container.extra_chunks;

    check_version(document.json);
    tolerate_structure(document.json, document.warnings);
    check_graph(document.json);
    check_decoded_size(document.json, options.max_decoded_bytes);
    return document;
}

Resources resources_beside(const std::filesystem::path& path, const ReadOptions& options) {
    const std::filesystem::path folder = std::filesystem::absolute(path).parent_path();
    return {folder, options.root.empty() ? folder : options.root};
}

Document read_document(const std::filesystem::path& path, const ReadOptions& options) {
    return naming_file(path, [&] {
        const Bytes file = read_file(path);
        Document document = read(file, resources_beside(path, options), options);
        document.files.insert(document.files.begin(), std::filesystem::canonical(path));
        return document;
    });
}

Document read_document(const Bytes& file, const ReadOptions& options) {
    return read(file, {options.root, options.root}, options);
}

}  // namespace cubewarp
