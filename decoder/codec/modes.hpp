// The one table of modes: what each is called, what it allows, and what decodes it.
//
// A new mode is a value of Mode, in codec.hpp and codec.h, and a row here.
#pragma once

#include <cubewarp/codec.hpp>

#include <array>
#include <cassert>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>

namespace cubewarp {

// Writes info.count elements, and is safe on untrusted bytes. The mode's own data starts at `header_size`.
using DecodeElements = Status(std::span<const std::uint8_t> payload, std::size_t header_size, const PayloadInfo& info,
                              std::uint8_t* destination, std::span<std::uint8_t> scratch);

DecodeElements decode_digit_elements;
DecodeElements decode_vertex_elements;
DecodeElements decode_vector_elements;
DecodeElements decode_clip_elements;
DecodeElements decode_mesh_elements;

struct ModeTraits {
    const char* name;  // In a bufferView's extension.
    // Bytes of one decoded element. Zero if the mode does not have that format.
    std::uint8_t float32_size;
    std::uint8_t snorm16_size;
    bool allows_packed;    // Every mode allows the stream layout.
    bool allows_tangents;  // Those of CUBICSPLINE keys.
    bool is_exact;         // Every decoder gives the same bits, so its accessors may state their bounds.
    bool is_vertex_data;   // Its views must state their byteStride.
    DecodeElements* decode;
};

// In the order of Mode.
// clang-format off
inline constexpr std::array mode_table{
    //         name         float32 snorm16 packed tangents exact  vertex data
    ModeTraits{"ROTATIONS", 16,     8,      true,  true,    false, false, decode_digit_elements},
    ModeTraits{"FRAMES",    28,     16,     true,  false,   false, true,  decode_digit_elements},
    ModeTraits{"VERTICES",  12,     0,      false, false,   true,  true,  decode_vertex_elements},
    ModeTraits{"VECTORS",   12,     0,      false, true,    true,  false, decode_vector_elements},
    ModeTraits{"CLIP",      4,      0,      false, false,   false, false, decode_clip_elements},
    ModeTraits{"MESH",      4,      0,      false, false,   true,  false, decode_mesh_elements},
};
// clang-format on

// Ask this of a number from a file before making a Mode of it.
constexpr bool is_known_mode(std::uint32_t number) {
    return number < mode_table.size();
}

constexpr const ModeTraits& traits_of(Mode mode) {
    assert(is_known_mode(static_cast<std::uint32_t>(mode)));
    return mode_table[static_cast<std::size_t>(mode)];
}

// Such as "ROTATIONS".
constexpr std::string_view mode_name(Mode mode) {
    return traits_of(mode).name;
}

// Bytes of one decoded rotation, normal and tangent, or vector. Zero if the mode does not have the format.
constexpr std::size_t element_size(Mode mode, Format format) {
    return format == Format::float32 ? traits_of(mode).float32_size : traits_of(mode).snorm16_size;
}

}  // namespace cubewarp
