// What the rows share: decoding our payloads, and rotations as meshoptimizer's quaternion filter holds them.
#pragma once

#include <algorithm>
#include <cstdint>
#include <span>
#include <stdexcept>
#include <vector>

#include <meshoptimizer.h>

#include "decoder/math/angles.hpp"
#include "tests/bench/peer.hpp"

namespace cubewarp::bench {

// gltfpack's default.
constexpr int peer_rotation_bits = 12;

// The peer filters and converts in runs this long, so that its second step finds them in the first-level cache.
constexpr std::size_t peer_run = 1024;

// Decodes a payload to floats, and returns their end.
inline float* decode_floats(std::span<const std::uint8_t> payload, float* to) {
    PayloadInfo info;
    Status status = inspect_payload(payload, info);
    if (status == Status::ok)
        status = decode_payload(payload, {reinterpret_cast<std::uint8_t*>(to), info.decoded_size});
    if (status != Status::ok) throw std::runtime_error(describe(status));
    return to + info.decoded_size / sizeof(float);
}

inline double largest_rotation_degrees(std::span<const Quat> source, std::span<const Quat> result) {
    double largest = 0;
    for (std::size_t i = 0; i < source.size(); ++i) {
        largest = std::max(largest, rotation_degrees(widen(source[i]), widen(result[i])));
    }
    return largest;
}

// Four shorts for each key.
inline std::vector<std::int16_t> peer_codes(std::span<const Quat> keys) {
    std::vector<std::int16_t> shorts(4 * keys.size());
    meshopt_encodeFilterQuat(shorts.data(), keys.size(), 8, peer_rotation_bits, keys.front().data());
    return shorts;
}

// The filter works in place, and takes the same time on any input. So a timed loop spares the peer the copy that would
// keep its codes, and only its first pass gives the keys.
inline void peer_decode(std::span<std::int16_t> shorts, float* to) {
    for (std::size_t first = 0; first < shorts.size(); first += 4 * peer_run) {
        const std::size_t count = std::min(4 * peer_run, shorts.size() - first);
        meshopt_decodeFilterQuat(&shorts[first], count / 4, 8);
        shorts_to_floats(&shorts[first], count, to + first);
    }
}

inline double peer_degrees(std::span<const Quat> keys) {
    std::vector<std::int16_t> shorts = peer_codes(keys);
    std::vector<Quat> decoded(keys.size());
    peer_decode(shorts, decoded.front().data());
    return largest_rotation_degrees(keys, decoded);
}

}  // namespace cubewarp::bench
