// The counterpart of ByteReader.
#pragma once

#include <cstdint>
#include <vector>

namespace cubewarp {

inline void write_varint(std::vector<std::uint8_t>& bytes, std::uint32_t value) {
    for (; value >= 128; value >>= 7) bytes.push_back(static_cast<std::uint8_t>(value | 128));
    bytes.push_back(static_cast<std::uint8_t>(value));
}

inline void write_signed_varint(std::vector<std::uint8_t>& bytes, std::int32_t value) {
    write_varint(bytes, (static_cast<std::uint32_t>(value) << 1) ^ static_cast<std::uint32_t>(value >> 31));
}

}  // namespace cubewarp
