#include "tests/bench/peer_stream.hpp"

#include <stdexcept>

#include <brotli/decode.h>
#include <brotli/encode.h>
#include <meshoptimizer.h>

namespace cubewarp::bench {

PeerStream::PeerStream(std::vector<std::uint8_t> stream, std::size_t count, std::size_t stride, bool holds_triangles)
    : stream_(std::move(stream)), count_(count), stride_(stride), holds_triangles_(holds_triangles) {
    std::size_t size = BrotliEncoderMaxCompressedSize(stream_.size());
    after_brotli_.resize(size);
    BrotliEncoderCompress(9, BROTLI_DEFAULT_WINDOW, BROTLI_MODE_GENERIC, stream_.size(), stream_.data(), &size,
                          after_brotli_.data());
    after_brotli_.resize(size);
}

PeerStream PeerStream::of_vertices(std::span<const std::uint8_t> bytes, std::size_t stride) {
    const std::size_t count = bytes.size() / stride;
    std::vector<std::uint8_t> stream(meshopt_encodeVertexBufferBound(count, stride));
#if MESHOPTIMIZER_VERSION >= 1000
    stream.resize(meshopt_encodeVertexBufferLevel(stream.data(), stream.size(), bytes.data(), count, stride, 3, 1));
#else
    stream.resize(meshopt_encodeVertexBuffer(stream.data(), stream.size(), bytes.data(), count, stride));
#endif
    return {std::move(stream), count, stride, false};
}

PeerStream PeerStream::of_triangles(std::span<const std::uint32_t> indices, std::size_t vertex_count) {
    std::vector<std::uint8_t> stream(meshopt_encodeIndexBufferBound(indices.size(), vertex_count));
    stream.resize(meshopt_encodeIndexBuffer(stream.data(), stream.size(), indices.data(), indices.size()));
    return {std::move(stream), indices.size(), vertex_count <= UINT16_MAX ? 2U : 4U, true};
}

void PeerStream::undo_brotli() {
    std::size_t size = stream_.size();
    BrotliDecoderDecompress(after_brotli_.size(), after_brotli_.data(), &size, stream_.data());
}

void PeerStream::decode(void* destination) const {
    if (count_ == 0) return;
    const int status = holds_triangles_
                           ? meshopt_decodeIndexBuffer(destination, count_, stride_, stream_.data(), stream_.size())
                           : meshopt_decodeVertexBuffer(destination, count_, stride_, stream_.data(), stream_.size());
    if (status != 0) throw std::runtime_error("meshoptimizer refused its own stream");
}

}  // namespace cubewarp::bench
