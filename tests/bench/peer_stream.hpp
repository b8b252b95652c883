// Vertices, keys or indices in meshoptimizer's codecs, at their highest level, and the same again in Brotli.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

namespace cubewarp::bench {

class PeerStream {
  public:
    PeerStream() = default;
    static PeerStream of_vertices(std::span<const std::uint8_t> bytes, std::size_t stride);
    static PeerStream of_triangles(std::span<const std::uint32_t> indices, std::size_t vertex_count);

    std::size_t decoded_size() const { return count_ * stride_; }

    void undo_brotli();
    void decode(void* destination) const;

  private:
    PeerStream(std::vector<std::uint8_t> stream, std::size_t count, std::size_t stride, bool holds_triangles);

    std::vector<std::uint8_t> stream_, after_brotli_;
    std::size_t count_ = 0, stride_ = 0;
    bool holds_triangles_ = false;
};

}  // namespace cubewarp::bench
