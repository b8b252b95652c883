// Mode CLIP: a whole animation in one payload. table.hpp says what it decodes to, and format.hpp how.
#pragma once

#include <cstdint>
#include <span>

#include "decoder/codec/byte_reader.hpp"
#include "decoder/codec/grid.hpp"

namespace cubewarp::clips {

// Fills all of the destination, which is aligned to 4. It is safe on untrusted bytes, and takes about 100 KB of stack.
[[nodiscard]] Status decode(ByteReader reader, std::span<std::uint8_t> destination);

// What a rotation curve's keys were made from. See rotation_at().
struct Lattice {
    Quat reference{};
    float step = 0;  // Zero for any other channel.
};

// For a program that turns the floats back into whole numbers. It sets the lattices, which are by channel, so one for
// each ChannelEntry that fits the destination is enough. Keys of Storage::components keep their lengths, unless they
// are cubic.
[[nodiscard]] Status decode_on_lattices(ByteReader reader, std::span<std::uint8_t> destination,
                                        std::span<Lattice> lattices);

}  // namespace cubewarp::clips
