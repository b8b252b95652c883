#include "decoder/codec/meshes/format.hpp"

#include <cstring>

#include "decoder/codec/step.hpp"

namespace cubewarp::meshes {
namespace {

Status verdict(const ByteReader& reader, bool is_sound) {
    if (reader.status() != Status::ok) return reader.status();
    return is_sound ? Status::ok : Status::bad_data;
}

bool suits(const PartHeader& part, const ArrayHeader& array) {
    if (array.storage == Storage::normal && array.width != 3) return false;
    if (array.storage == Storage::tangent && array.width != 4) return false;
    switch (array.method) {
        case Method::indices:
            return array.width == 1 && array.storage <= Storage::words && part.index_count > 0 && array.traits == 0;
        case Method::copy: return true;
        case Method::positions: return array.width == 3 && array.axis < 3 && !part.is_repeat;
        case Method::joints:
        case Method::weights: return array.width == 4 && array.storage <= Storage::shorts && !part.is_repeat;
        case Method::unfolded: return array.width == 2 && !part.is_repeat;
        case Method::faces: return array.storage >= Storage::normal && !part.is_repeat;
        default: return !part.is_repeat;
    }
}

}  // namespace

Status read_mesh_header(ByteReader& reader, std::uint32_t decoded_size, MeshHeader& header) {
    header.most_corners = reader.varint();
    header.most_vertices = reader.varint();
    header.part_count = reader.varint();
    // A vertex decodes to at least four bytes, and an index to one, which in a strip is three corners. So the scratch
    // memory is in proportion to the destination.
    return verdict(reader, header.most_vertices <= std::min(most_elements, decoded_size / 4) &&
                               header.most_corners / 3 <= std::min(most_elements, decoded_size));
}

Status read_part_header(ByteReader& reader, const MeshHeader& mesh, PartHeader& part) {
    const unsigned flags = reader.byte();
    if (flags >= 64) return Status::unsupported;
    part.shape = static_cast<Shape>(flags & 3);
    part.order = static_cast<Order>((flags >> 2) & 3);
    part.has_twins = (flags & 16) != 0;
    part.is_repeat = (flags & 32) != 0;
    part.index_count = reader.varint();
    part.vertex_count = reader.varint();
    part.array_count = reader.varint();

    const bool is_whole =
        part.shape == Shape::triangles ? part.index_count % 3 == 0 : part.shape == Shape::list || part.index_count >= 3;
    const bool keeps_shape = part.shape == Shape::triangles || part.order >= Order::corners;
    return verdict(reader, is_whole && keeps_shape && part.index_count <= most_elements &&
                               part.corner_count() <= mesh.most_corners && part.vertex_count > 0 &&
                               part.vertex_count <= mesh.most_vertices && part.array_count > 0);
}

Status read_array_header(ByteReader& reader, const PartHeader& part, ArrayHeader& array) {
    const unsigned method = reader.byte();
    const unsigned layout = reader.byte();
    const unsigned traits = reader.byte();
    if (method > static_cast<unsigned>(Method::faces) || layout >> 2 > static_cast<unsigned>(Storage::tangent) ||
        traits > all_traits)
        return Status::unsupported;
    array = {static_cast<Method>(method), static_cast<Storage>(layout >> 2), (layout & 3) + 1, traits};

    if (array.has_step()) {
        const auto bytes = reader.bytes(sizeof array.step);
        if (reader.status() != Status::ok) return reader.status();
        std::memcpy(&array.step, bytes.data(), sizeof array.step);
        const float most = array.method == Method::faces ? most_turn_step : step_of(most_step_code);
        if (!(array.step >= step_of(least_step_code) && array.step <= most)) return Status::bad_grid;
    }
    if (array.method == Method::copy || part.is_repeat) array.distance = reader.varint();
    if (array.method == Method::joints) array.total = reader.varint();
    if (array.method == Method::weights) array.factor = reader.varint();
    if (array.method == Method::faces && array.storage == Storage::normal) {
        const unsigned weighting = reader.byte();
        if (weighting > static_cast<unsigned>(Weighting::angle_and_area)) return Status::unsupported;
        array.weighting = static_cast<Weighting>(weighting);
    }
    if (array.method == Method::positions && array.has(is_mirrored)) {
        array.axis = reader.byte();
        array.mirror_sum = static_cast<std::uint32_t>(reader.signed_varint());
    }
    if (array.has(has_patches))
        array.patches = reader.bytes(std::uint64_t{reader.varint()} * (sizeof(std::uint32_t) + array.element_size()));
    return verdict(reader, suits(part, array));
}

}  // namespace cubewarp::meshes
