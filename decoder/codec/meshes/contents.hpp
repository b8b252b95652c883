// What a payload of mode MESH holds and where, from its headers alone. Decoding does not need this, but tools do.
#pragma once

#include "decoder/codec/meshes/format.hpp"
#include "decoder/codec/meshes/mesh.hpp"
#include "decoder/codec/payload.hpp"

namespace cubewarp::meshes {

struct PlacedArray {
    PartHeader part;
    ArrayHeader header;
    bool is_first;  // Of its part.
    std::size_t section;
    std::uint64_t offset, size;  // In the decoded bytes.

    // Only these may differ from one decoder to another.
    bool has_directions() const { return header.storage >= Storage::normal; }
};

// Calls `visit` with each array, in the payload's order. If a header is damaged, it visits none.
template <class Visit>
void for_each_array(std::span<const std::uint8_t> payload, Visit visit) {
    ByteReader reader(payload);
    PayloadHeader common;
    MeshHeader mesh;
    if (read_header(reader, common) != Status::ok || common.info.mode != Mode::mesh ||
        read_mesh_header(reader, common.info.decoded_size, mesh) != Status::ok)
        return;
    Sections next;
    if (ByteReader ahead = reader; find_sections(ahead, mesh, common.info.decoded_size, next) != Status::ok) return;
    for (std::uint32_t i = 0; i < mesh.part_count; ++i) {
        PartHeader part;
        (void)read_part_header(reader, mesh, part);
        for (std::uint32_t k = 0; k < part.array_count; ++k) {
            ArrayHeader array;
            (void)read_array_header(reader, part, array);
            const ArrayPlace place = place_of(part, array);
            visit(PlacedArray{part, array, k == 0, place.section, next[place.section], place.size});
            next[place.section] += place.size;
        }
    }
}

struct MeshCounts {
    std::uint64_t parts = 0, vertices = 0, triangles = 0;

    void add(std::span<const std::uint8_t> payload) {
        for_each_array(payload, [&](const PlacedArray& array) {
            if (!array.is_first) return;
            ++parts;
            vertices += array.part.vertex_count;
            triangles += array.part.triangle_count();
        });
    }
};

}  // namespace cubewarp::meshes
