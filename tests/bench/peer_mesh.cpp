#include "tests/bench/peer_mesh.hpp"

#include <algorithm>
#include <array>
#include <cstring>
#include <stdexcept>
#include <utility>

#include <draco/compression/decode.h>
#include <draco/compression/expert_encode.h>
#include <meshoptimizer.h>

namespace cubewarp::bench {
namespace {

bool is_direction(Meaning meaning) {
    return meaning == Meaning::normal || meaning == Meaning::tangent;
}

int bits_of(Meaning meaning, int position_bits) {
    if (meaning == Meaning::position || meaning == Meaning::morph) return position_bits;
    if (is_direction(meaning)) return peer_direction_bits;
    return meaning == Meaning::uv ? peer_uv_bits : peer_fraction_bits;
}

void add_attribute(draco::Mesh& mesh, const PlainAttribute& plain) {
    draco::GeometryAttribute::Type type = draco::GeometryAttribute::GENERIC;
    if (plain.meaning == Meaning::position) type = draco::GeometryAttribute::POSITION;
    if (plain.meaning == Meaning::normal) type = draco::GeometryAttribute::NORMAL;
    if (plain.meaning == Meaning::uv) type = draco::GeometryAttribute::TEX_COORD;

    const bool is_joints = plain.meaning == Meaning::joints;
    auto attribute = std::make_unique<draco::PointAttribute>();
    attribute->Init(type, static_cast<std::int8_t>(plain.width), is_joints ? draco::DT_UINT16 : draco::DT_FLOAT32,
                    false, mesh.num_points());
    if (is_joints) {
        const std::vector<std::uint16_t> joints(plain.values.begin(), plain.values.end());
        attribute->buffer()->Write(0, joints.data(), joints.size() * sizeof(std::uint16_t));
    } else {
        attribute->buffer()->Write(0, plain.values.data(), plain.values.size() * sizeof(float));
    }
    mesh.AddAttribute(std::move(attribute));
}

template <std::size_t size>
void gather(const draco::PointAttribute& attribute, std::uint32_t count, std::uint8_t* to) {
    for (std::uint32_t point = 0; point < count; ++point)
        std::memcpy(to + size * point, attribute.GetAddressOfMappedIndex(draco::PointIndex(point)), size);
}

template <class Index>
void gather_indices(const draco::Mesh& mesh, std::uint8_t* to) {
    for (draco::FaceIndex face(0); face < mesh.num_faces(); ++face) {
        for (const draco::PointIndex& point : mesh.face(face)) {
            const auto index = static_cast<Index>(point.value());
            std::memcpy(std::exchange(to, to + sizeof index), &index, sizeof index);
        }
    }
}

// Bytes or shorts for each vertex, padded to a multiple of four.
std::vector<std::uint8_t> meshopt_elements(const PlainAttribute& plain, std::size_t count, int bits) {
    if (is_direction(plain.meaning)) {
        std::vector<float> padded(4 * count);
        for (std::size_t i = 0; i < count; ++i)
            std::copy_n(&plain.values[plain.width * i], plain.width, &padded[4 * i]);
        std::vector<std::uint8_t> bytes(4 * count);
        meshopt_encodeFilterOct(bytes.data(), count, 4, bits, padded.data());
        return bytes;
    }
    const std::size_t size = bits > 8 ? 2 : 1;
    const std::size_t stride = (plain.width * size + 3) / 4 * 4;
    const auto [low, high] = std::ranges::minmax(plain.values);
    std::vector<std::uint8_t> bytes(stride * count);
    for (std::size_t i = 0; i < plain.values.size(); ++i) {
        const float value = plain.values[i];
        const int number = plain.meaning == Meaning::joints
                               ? static_cast<int>(value)
                               : meshopt_quantizeUnorm(high > low ? (value - low) / (high - low) : 0, bits);
        std::memcpy(&bytes[i / plain.width * stride + i % plain.width * size], &number, size);
    }
    return bytes;
}

}  // namespace

DracoMesh::DracoMesh(const PlainMesh& mesh, int position_bits, int speed) {
    draco::Mesh source;
    source.set_num_points(static_cast<std::uint32_t>(mesh.vertex_count));
    for (std::size_t i = 0; i < mesh.indices.size(); i += 3) {
        source.AddFace({draco::PointIndex(mesh.indices[i]), draco::PointIndex(mesh.indices[i + 1]),
                        draco::PointIndex(mesh.indices[i + 2])});
    }
    for (const PlainAttribute& attribute : mesh.attributes) add_attribute(source, attribute);
    source.DeduplicateAttributeValues();
    source.DeduplicatePointIds();

    draco::ExpertEncoder encoder(source);
    encoder.SetSpeedOptions(speed, speed);
    for (int i = 0; i < source.num_attributes(); ++i)
        encoder.SetAttributeQuantization(i, bits_of(mesh.attributes[i].meaning, position_bits));
    draco::EncoderBuffer buffer;
    if (const draco::Status status = encoder.EncodeToBuffer(&buffer); !status.ok())
        throw std::runtime_error("Draco refused a mesh: " + status.error_msg_string());
    bytes_ = std::move(*buffer.buffer());
    decode();
}

void DracoMesh::decode() {
    draco::DecoderBuffer buffer;
    buffer.Init(bytes_.data(), bytes_.size());
    draco::Mesh mesh;
    if (!draco::Decoder().DecodeBufferToGeometry(&buffer, &mesh).ok())
        throw std::runtime_error("Draco refused its own bytes");

    const std::uint32_t count = mesh.num_points();
    vertex_count_ = count;
    decoded_.resize(4 * vertex_count_ * mesh.num_attributes() + 3 * std::size_t{mesh.num_faces()});
    auto* to = reinterpret_cast<std::uint8_t*>(decoded_.data());
    for (int i = 0; i < mesh.num_attributes(); ++i) {
        const draco::PointAttribute& attribute = *mesh.attribute(i);
        constexpr std::array by_words{gather<4>, gather<8>, gather<12>, gather<16>};
        by_words.at(attribute.byte_stride() / 4 - 1)(attribute, count, to);
        to += attribute.byte_stride() * count;
    }
    (count <= UINT16_MAX ? gather_indices<std::uint16_t> : gather_indices<std::uint32_t>)(mesh, to);
}

MeshoptMesh::MeshoptMesh(const PlainMesh& mesh, int position_bits) {
    std::vector<std::vector<std::uint8_t>> elements;
    std::vector<meshopt_Stream> streams;
    for (const PlainAttribute& plain : mesh.attributes) {
        elements.push_back(meshopt_elements(plain, mesh.vertex_count, bits_of(plain.meaning, position_bits)));
        const std::size_t stride = elements.back().size() / mesh.vertex_count;
        streams.push_back({elements.back().data(), stride, stride});
    }

    std::vector<std::uint32_t> indices = mesh.indices;
    std::vector<std::uint32_t> remap(mesh.vertex_count);
    std::size_t count = mesh.vertex_count;
    const auto renumber = [&](std::size_t new_count) {
        meshopt_remapIndexBuffer(indices.data(), indices.data(), indices.size(), remap.data());
        for (std::size_t i = 0; i < elements.size(); ++i)
            meshopt_remapVertexBuffer(elements[i].data(), elements[i].data(), count, streams[i].size, remap.data());
        count = new_count;
    };
    renumber(meshopt_generateVertexRemapMulti(remap.data(), indices.data(), indices.size(), count, streams.data(),
                                              streams.size()));
    meshopt_optimizeVertexCacheStrip(indices.data(), indices.data(), indices.size(), count);
    renumber(meshopt_optimizeVertexFetchRemap(remap.data(), indices.data(), indices.size(), count));

    add(PeerStream::of_triangles(indices, count), false);
    for (std::size_t i = 0; i < elements.size(); ++i) {
        add(PeerStream::of_vertices({elements[i].data(), count * streams[i].size}, streams[i].size),
            is_direction(mesh.attributes[i].meaning));
    }
}

void MeshoptMesh::add(PeerStream stream, bool is_octahedral) {
    std::vector<std::uint8_t> decoded(stream.decoded_size());
    arrays_.push_back({std::move(stream), is_octahedral, std::move(decoded)});
}

void MeshoptMesh::undo_brotli() {
    for (Array& array : arrays_) array.stream.undo_brotli();
}

void MeshoptMesh::decode() {
    for (Array& array : arrays_) {
        array.stream.decode(array.decoded.data());
        if (array.is_octahedral) meshopt_decodeFilterOct(array.decoded.data(), array.decoded.size() / 4, 4);
    }
}

}  // namespace cubewarp::bench
