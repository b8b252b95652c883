// Mode MESH: the indices and attributes of some primitives in one payload. format.hpp says how it is laid out.
#pragma once

#include <cstdint>
#include <span>

#include "decoder/codec/meshes/format.hpp"

namespace cubewarp::meshes {

// Checks the headers of every part and array, and finds where each section starts. It leaves the reader at the words.
[[nodiscard]] Status find_sections(ByteReader& reader, const MeshHeader& header, std::size_t decoded_size,
                                   Sections& starts);

// These two start after the common header, and are safe on untrusted bytes.
// The size is 0 if the header is damaged.
std::uint64_t scratch_size(ByteReader reader, std::uint32_t decoded_size);

// Fills all of the destination. It and the scratch memory are aligned to 4.
[[nodiscard]] Status decode(ByteReader reader, std::span<std::uint8_t> destination, std::span<std::uint8_t> scratch);

}  // namespace cubewarp::meshes
