// What reading and printing JSON text share.
#pragma once

#include <array>

namespace cubewarp {

// By byte: whether it is a whole character that stands for itself in a string.
inline constexpr std::array<bool, 256> plain_characters = [] {
    std::array<bool, 256> plain{};
    for (unsigned char byte = ' '; byte < 0x80; ++byte) plain[byte] = byte != '"' && byte != '\\';
    return plain;
}();

constexpr bool is_plain_character(char byte) {
    return plain_characters[static_cast<unsigned char>(byte)];
}

}  // namespace cubewarp
