// Lays a document's views out in buffers again, as lists of slices, so that nothing is copied before it is written.
#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <vector>

#include "decoder/gltf/document.hpp"

namespace cubewarp {

// The contents of one buffer or file, as the slices that it is made of.
struct Rope {
    std::vector<Bytes> pieces;
    std::size_t size = 0;

    void append(const Bytes& piece);
    void pad_to(std::size_t new_size);  // With up to three zeros.
    std::vector<std::uint8_t> flatten() const;
};

// Stands in for the decoded bytes of one extension's views.
struct Placeholder {
    std::string_view compression;
    std::size_t buffer = 0;
    Rope decoded;  // What a fallback file would hold. Without pieces if some view cannot be decoded.
};

// A further buffer, which holds the stored bytes of some views.
struct SideBuffer {
    std::size_t group = 0;
    std::size_t buffer = 0;
    Rope contents;
};

struct Assembly {
    Rope binary;  // Buffer 0.
    std::vector<Placeholder> placeholders;
    std::vector<SideBuffer> side_buffers;
};

// Rewrites the JSON's buffers, every offset into them, and the compression extensions in its two lists, where each
// is marked as required. Buffer 0, the side buffers and the placeholders are left without a URI.
//
// `groups` is empty, or has a number for each view. Group 0 is buffer 0, and each other group gets a side buffer.
Assembly assemble(Document& document, std::span<const std::size_t> groups = {});

// A whole GLB file.
Rope make_glb(const Document& document, const Rope& binary);

// A self-contained GLB with every view expanded. Throws if one cannot be.
std::vector<std::uint8_t> plain_glb(Document document);

}  // namespace cubewarp
