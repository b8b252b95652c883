// A glTF asset in memory: its JSON exactly as it was read, and the bytes behind it.
//
// There is no typed model, because one would drop what it does not know. Nor are there buffers to speak of: each
// view holds its own bytes, and assemble() lays them out afresh.
#pragma once

#include <array>
#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "decoder/gltf/bytes.hpp"
#include "decoder/gltf/container.hpp"
#include "decoder/gltf/json.hpp"

namespace cubewarp {

constexpr std::string_view cubewarp_extension = "CUBEWARP_rotation_compression";
constexpr std::string_view meshopt_extension = "EXT_meshopt_compression";
constexpr std::string_view khr_meshopt_extension = "KHR_meshopt_compression";
inline constexpr std::array compression_extensions{cubewarp_extension, meshopt_extension, khr_meshopt_extension};

constexpr unsigned vertex_buffer_target = 34962;
constexpr unsigned index_buffer_target = 34963;

struct View {
    Bytes data;                    // Decoded. Empty if the view is compressed in a way that this build cannot read.
    Bytes payload;                 // As stored, if compressed.
    std::string_view compression;  // One of compression_extensions, or empty.

    // A mesh's payload decodes to several views. Then this is where its own bytes start, and the size of them all.
    std::size_t decoded_offset = 0, decoded_size = 0;

    bool readable() const { return !data.empty(); }
    bool has_bytes() const { return !data.empty() || !payload.empty(); }

    // The views of one payload share its bytes out in proportion to their own.
    std::size_t stored_size() const {
        if (decoded_size == 0) return compression.empty() ? data.size() : payload.size();
        const auto share_below = [&](std::uint64_t end) {
            return static_cast<std::size_t>(end * payload.size() / decoded_size);
        };
        return share_below(decoded_offset + data.size()) - share_below(decoded_offset);
    }
};

// An image that a URI named.
struct ImageFile {
    Bytes data;
    std::filesystem::path path;  // Empty for a data URI.
};

struct Document {
    Json json;
    std::vector<View> views;                       // By bufferView.
    std::vector<Bytes> buffers;                    // As read, for unknown extensions that point into them.
    std::vector<std::optional<ImageFile>> images;  // By image.
    std::vector<Chunk> extra_chunks;

    std::vector<std::filesystem::path> files;  // Every file that was read, the model first.
    std::uint64_t file_bytes = 0;              // Their total size.
    std::vector<std::string> warnings;

    // Appends a bufferView with the given further members, and returns its index.
    std::size_t add_view(View view, Json members = Json::object());

    // The bytes of all views, as they are stored.
    std::size_t stored_bytes() const;

    bool lists_extension(std::string_view list, std::string_view name) const;
    void list_extension(std::string_view list, std::string_view name, bool listed);
};

// Makes the view, or every readable view, plain.
void expand_view(Document& document, std::size_t index);
void expand_views(Document& document);

// Moves an image, or every image that a URI named and that was found, into a view.
void embed_image(Document& document, std::size_t index);
void embed_images(Document& document);

}  // namespace cubewarp
