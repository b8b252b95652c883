// Rotations as meshoptimizer stores them: its quaternion filter, then its vertex codec at its best level.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include <brotli/encode.h>
#include <meshoptimizer.h>

#include "decoder/codec/grid.hpp"

namespace cubewarp::bench {

inline std::vector<std::uint8_t> brotli(std::span<const std::uint8_t> bytes) {
    std::size_t size = BrotliEncoderMaxCompressedSize(bytes.size());
    std::vector<std::uint8_t> compressed(size);
    BrotliEncoderCompress(9, BROTLI_DEFAULT_WINDOW, BROTLI_MODE_GENERIC, bytes.size(), bytes.data(), &size,
                          compressed.data());
    compressed.resize(size);
    return compressed;
}

// All of a model's tracks go in one stream, which is the peer's best form.
struct PeerStream {
    std::size_t count;
    std::vector<std::uint8_t> plain, after_brotli;

    PeerStream(std::span<const Quat> keys, int bits) : count(keys.size()) {
        std::vector<std::int16_t> shorts(4 * count);
        meshopt_encodeFilterQuat(shorts.data(), count, 8, bits, keys.front().data());
        plain.resize(meshopt_encodeVertexBufferBound(count, 8));
#if MESHOPTIMIZER_VERSION >= 1000
        plain.resize(meshopt_encodeVertexBufferLevel(plain.data(), plain.size(), shorts.data(), count, 8, 3, 1));
#else
        plain.resize(meshopt_encodeVertexBuffer(plain.data(), plain.size(), shorts.data(), count, 8));
#endif
        after_brotli = brotli(plain);
    }
};

}  // namespace cubewarp::bench
