// Keys that are sent exactly. Each is XORed with the key before it, and runs of zero bytes are cut out, so constant
// channels and a flipbook's weights take little.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "decoder/codec/byte_reader.hpp"

namespace cubewarp::broadcast {

// Appends to `block`. `keys` holds whole keys of `key_size` bytes.
void write_xor_keys(std::span<const std::uint8_t> keys, std::size_t key_size, std::vector<std::uint8_t>& block);

// Fills `keys`, or returns false. Safe on any bytes.
[[nodiscard]] bool read_xor_keys(ByteReader& reader, std::size_t key_size, std::span<std::uint8_t> keys);

}  // namespace cubewarp::broadcast
