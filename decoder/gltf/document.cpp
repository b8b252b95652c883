#include "decoder/gltf/document.hpp"

#include <algorithm>
#include <utility>

#include "decoder/gltf/printable.hpp"
#include "decoder/gltf/uri.hpp"

namespace cubewarp {
namespace {

// An image in a view must state its type, which one in a file need not. Its first bytes tell best, and
// then its URI.
std::string image_type(const ImageFile& file, std::string_view uri) {
    struct Signature {
        std::size_t offset;
        std::string_view magic, type;
    };
    constexpr std::array<Signature, 7> signatures{{{1, "PNG", "image/png"},
                                                   {0, "\xFF\xD8", "image/jpeg"},
                                                   {8, "WEBP", "image/webp"},
                                                   {1, "KTX 20", "image/ktx2"},
                                                   {4, "ftypavi", "image/avif"},
                                                   {0, "GIF8", "image/gif"},
                                                   {0, "DDS ", "image/vnd-ms.dds"}}};
    const std::string_view contents(reinterpret_cast<const char*>(file.data.data()), file.data.size());
    for (const auto& [offset, magic, type] : signatures) {
        if (offset < contents.size() && contents.substr(offset).starts_with(magic)) return std::string(type);
    }
    if (uri_scheme(uri) == "data") {
        const std::size_t start = uri.find(':') + 1;
        const std::string_view stated = uri.substr(start, uri.find_first_of(";,") - start);
        if (!stated.empty()) return std::string(stated);
    }
    constexpr std::array<std::pair<std::string_view, std::string_view>, 9> suffixes{{{".basis", "image/basis"},
                                                                                     {".bmp", "image/bmp"},
                                                                                     {".exr", "image/x-exr"},
                                                                                     {".hdr", "image/vnd.radiance"},
                                                                                     {".ktx", "image/ktx"},
                                                                                     {".svg", "image/svg+xml"},
                                                                                     {".tga", "image/x-tga"},
                                                                                     {".tif", "image/tiff"},
                                                                                     {".tiff", "image/tiff"}}};
    for (const auto& [suffix, type] : suffixes) {
        if (suffix == lower_case(file.path.extension().string())) return std::string(type);
    }
    return "application/octet-stream";
}

}  // namespace

std::size_t Document::add_view(View view, Json members) {
    Json entry{{"buffer", 0}, {"byteLength", view.data.size()}};
    for (auto& [key, value] : members.get_ref<Json::object_t&>()) entry[key] = std::move(value);
    json["bufferViews"].push_back(std::move(entry));
    views.push_back(std::move(view));
    return views.size() - 1;
}

std::size_t Document::stored_bytes() const {
    std::size_t bytes = 0;
    for (const View& view : views) bytes += view.stored_size();
    return bytes;
}

bool Document::lists_extension(std::string_view list, std::string_view name) const {
    return std::ranges::count(array_member(json, list), Json(name)) > 0;
}

void Document::list_extension(std::string_view list, std::string_view name, bool listed) {
    if (lists_extension(list, name) == listed) return;
    if (member(json, list) == nullptr) set(json, list, Json::array());
    Json& names = *member(json, list);
    if (listed) return names.push_back(name);
    std::erase(names.get_ref<Json::array_t&>(), Json(name));
    if (names.empty()) json.erase(std::string(list));
}

void expand_view(Document& document, std::size_t index) {
    View& view = document.views[index];
    if (view.compression.empty() || !view.readable()) return;
    remove_extension(array_member(document.json, "bufferViews")[index], view.compression);
    view = {view.data, {}, {}};
}

void expand_views(Document& document) {
    for (std::size_t i = 0; i < document.views.size(); ++i) expand_view(document, i);
}

void embed_image(Document& document, std::size_t index) {
    const ImageFile file = *std::exchange(document.images[index], std::nullopt);
    const std::size_t view = document.add_view({file.data, {}, {}});
    Json& image = array_member(document.json, "images")[index];
    const std::string type = image_type(file, text(image, "uri"));
    image.erase("uri");
    image["bufferView"] = view;
    if (text(image, "mimeType").empty()) image["mimeType"] = type;
}

void embed_images(Document& document) {
    for (std::size_t i = 0; i < document.images.size(); ++i) {
        if (document.images[i]) embed_image(document, i);
    }
}

}  // namespace cubewarp
