// Finds the bytes of every buffer and view, and decodes the views that are compressed.
#pragma once

#include <optional>

#include <cubewarp/codec.hpp>

#include "decoder/gltf/document.hpp"
#include "decoder/gltf/resources.hpp"

namespace cubewarp {

// Empty for a placeholder.
Bytes read_buffer(const Json& buffer, std::size_t index, const std::optional<Bytes>& binary, Resources& resources);

// Reads buffers, and mends a byteLength that is wrong but harmless. One that only compressed views use is a placeholder
// or a fallback, and is not read.
class BufferLoader {
  public:
    BufferLoader(const Json& root, std::optional<Bytes> binary_chunk);

    // Returns whether it mended the length.
    bool load(Document& document, std::size_t index, Resources& resources) const;

  private:
    std::optional<Bytes> binary_chunk_;
    std::vector<bool> is_named_by_view_;
    std::vector<std::size_t> used_;  // Where the last stored byte ends.
};

void load_buffers(Document& document, const std::optional<Bytes>& binary_chunk, Resources& resources);

// As decode_payload(), with scratch memory of its own.
[[nodiscard]] Status decode_any_payload(std::span<const std::uint8_t> payload, std::span<std::uint8_t> destination);

// The lengths of a mesh's views, which check_decoded_size() adds up, need not come to all that its payload decodes to.
class MeshLimit {
  public:
    explicit MeshLimit(std::uint64_t max_decoded_bytes) : limit_(max_decoded_bytes) {}

    // Throws if the payloads so far, or this one's scratch memory, would take more.
    void add(std::span<const std::uint8_t> payload, std::uint32_t decoded_size, const std::string& pointer);

  private:
    std::uint64_t limit_, total_ = 0;
};

void load_views(Document& document, std::uint64_t max_decoded_bytes);

// One view, whose stored bytes must be in the document's buffers. Unless `decoded`, a compressed one gets only its
// payload.
View load_view(const Document& document, std::size_t index, std::uint64_t max_decoded_bytes, bool decoded = true);

// Where a view's stored bytes are: itself, or its compression extension.
const Json& stored_place(const Json& view);

// The compression extension on a view's JSON, or nothing.
std::string_view compression_of(const Json& view);

}  // namespace cubewarp
