// Finds the bytes of every buffer and view, and decodes the views that are compressed.
#pragma once

#include <optional>

#include <cubewarp/codec.hpp>

#include "decoder/gltf/document.hpp"
#include "decoder/gltf/resources.hpp"

namespace cubewarp {

// Empty for a placeholder.
Bytes read_buffer(const Json& buffer, std::size_t index, const std::optional<Bytes>& binary, Resources& resources);

// A buffer that only compressed views use is a placeholder or a fallback, and is not read.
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

// The compression extension on a view's JSON, or nothing.
std::string_view compression_of(const Json& view);

}  // namespace cubewarp
