// The headers of mode MESH, and where its arrays lie once they are decoded. extension-spec/meshes.md is the definition.
//
// A payload holds parts. A part is a set of vertices with the faces between them, and some arrays: its indices, and
// each attribute. Vertices that differ only in such things as their normals or UVs are twins, at one point. Faces join
// points, so a seam costs little, and a position or a skin is stored once for each point.
#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <span>

#include "decoder/codec/byte_reader.hpp"

namespace cubewarp::meshes {

constexpr std::uint32_t nothing = UINT32_MAX;  // In place of an index.

// Every attribute is coded as up to four whole numbers an element, which wrap round at 32 bits.
using Numbers = std::array<std::uint32_t, 4>;

constexpr std::int32_t signed_of(std::uint32_t number) {
    return static_cast<std::int32_t>(number);
}

// The operator would call memcmp.
constexpr bool are_equal(const Numbers& a, const Numbers& b) {
    return ((a[0] ^ b[0]) | (a[1] ^ b[1]) | (a[2] ^ b[2]) | (a[3] ^ b[3])) == 0;
}

// So that the corners of a strip, and a few times as many, can be counted in 32 bits.
constexpr std::uint32_t most_elements = 1U << 28;

enum class Shape : std::uint8_t { triangles, strip, fan, list };  // A list is of points, or the ends of lines.

// How much of the source's order a part keeps. Each keeps what the ones before it do.
enum class Order : std::uint8_t {
    free,       // The decoder chooses where each triangle goes.
    triangles,  // A triangle may start at any of its corners.
    corners,
    vertices,
};

struct PartHeader {
    Shape shape = Shape::triangles;
    Order order = Order::free;
    bool has_twins = false;
    bool is_repeat = false;         // It has the arrays of an earlier part, and no symbols.
    std::uint32_t index_count = 0;  // With none, the part has no faces, and each vertex is a point.
    std::uint32_t vertex_count = 0;
    std::uint32_t array_count = 0;

    std::uint32_t corner_count() const {
        return (shape == Shape::strip || shape == Shape::fan) && index_count > 0 ? 3 * (index_count - 2) : index_count;
    }
    std::uint32_t triangle_count() const { return shape == Shape::list ? 0 : corner_count() / 3; }
};

// Where an array's numbers come from.
enum class Method : std::uint8_t {
    indices,
    copy,           // The bytes of an earlier attribute, of this part or another.
    positions,      // For each point, from its neighbours or its mirror image.
    like_points,    // For each point, from the neighbours that its position came from. For morph targets.
    joints,         // For each point, four joints with their weights. The array gets the joints.
    weights,        // The weights that the array before it decoded.
    neighbour,      // For each vertex, from one beside it.
    parallelogram,  // For each vertex, from the triangle across the edge before it.
    unfolded,       // The same for UVs, allowing for the shapes of both triangles.
    faces,          // For each vertex, a small turn from the normal or tangent of the faces around it.
};

// What becomes of the numbers.
enum class Storage : std::uint8_t {
    bytes,    // Their lowest 8 bits,
    shorts,   // 16 bits,
    words,    // or all 32, which may be those of a float.
    lengths,  // Floats, each a signed number of steps.
    normal,   // Three floats of unit length.
    tangent,  // The same, square to the last normal, and then the handedness.
};

// The third byte of an array's header. Its meaning depends on the method.
constexpr unsigned is_sparse = 1;        // Most elements are zero, and a symbol says which.
constexpr unsigned follows_first = 2;    // Each component is off by about what the first is, as in a grey.
constexpr unsigned is_mirrored = 4;      // It repeats itself where the positions do.
constexpr unsigned guides_tangents = 8;  // These are the UVs that tangents follow.
constexpr unsigned has_patches = 16;
constexpr unsigned all_traits = 31;

// A turn of any 32-bit number of such steps stays far from the largest float.
constexpr float most_turn_step = 2;

// How much each face counts towards the normal at one of its corners.
enum class Weighting : std::uint8_t { angle, area, equal, angle_and_area };

struct ArrayHeader {
    Method method = Method::indices;
    Storage storage = Storage::bytes;
    unsigned width = 1;  // Components, from 1 to 4.
    unsigned traits = 0;
    float step = 0;  // For lengths, and for turns.

    std::uint32_t distance = 0;              // For a copy, or a repeat's indices: the bytes back to the original.
    std::uint32_t total = 0;                 // For joints: what each point's weights add up to, or 0 if that varies.
    std::uint32_t factor = 0;                // For weights: what each is multiplied by.
    Weighting weighting = Weighting::angle;  // For normals from faces.
    // For mirrored positions: the axis, and the sum of a coordinate on it and its image's. Later arrays inherit the
    // axis.
    std::uint32_t axis = 0, mirror_sum = 0;

    // Elements that are stored as they are, over the decoded ones: a 32-bit index, then element_size() bytes.
    std::span<const std::uint8_t> patches = {};

    bool has(unsigned trait) const { return (traits & trait) != 0; }
    bool has_step() const { return method != Method::copy && (storage == Storage::lengths || method == Method::faces); }

    unsigned component_size() const { return storage >= Storage::words ? 4 : 1U << static_cast<unsigned>(storage); }
    // glTF pads a vertex's attribute to a multiple of four bytes. An index is the only array that is never padded.
    unsigned element_size() const { return (width * component_size() + 3) / 4 * 4; }
};

// glTF wants a bufferView for indices, and one for each stride. So the decoded bytes are five sections: the indices,
// then the attributes of 4, 8, 12 and 16 bytes. Within a section, arrays are in the payload's order.
constexpr std::size_t section_count = 5;
using Sections = std::array<std::uint64_t, section_count>;

struct ArrayPlace {
    std::size_t section;
    std::uint64_t size;  // In bytes, and a multiple of 4.
};

inline ArrayPlace place_of(const PartHeader& part, const ArrayHeader& array) {
    if (array.method == Method::indices)
        return {0, (std::uint64_t{part.index_count} * array.component_size() + 3) / 4 * 4};
    return {array.element_size() / 4, std::uint64_t{part.vertex_count} * array.element_size()};
}

// What the payload says first, so that a caller can size the scratch memory without reading on.
struct MeshHeader {
    std::uint32_t most_corners = 0, most_vertices = 0;  // Of any one part.
    std::uint32_t part_count = 0;
};

// Each checks all that it can without the data.
[[nodiscard]] Status read_mesh_header(ByteReader& reader, std::uint32_t decoded_size, MeshHeader& header);
[[nodiscard]] Status read_part_header(ByteReader& reader, const MeshHeader& mesh, PartHeader& part);
[[nodiscard]] Status read_array_header(ByteReader& reader, const PartHeader& part, ArrayHeader& array);

}  // namespace cubewarp::meshes
