// Mode CLIP: a whole animation in one payload. table.hpp says what it decodes to, and format.hpp how.
#pragma once

#include <cstdint>
#include <span>

#include "decoder/codec/byte_reader.hpp"

namespace cubewarp::clips {

// Fills all of the destination, which is aligned to 4. It is safe on untrusted bytes, and takes about 100 KB of stack.
[[nodiscard]] Status decode(ByteReader reader, std::span<std::uint8_t> destination);

}  // namespace cubewarp::clips
