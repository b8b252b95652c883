#include "decoder/draco/geometry.hpp"

#include <draco/compression/decode.h>
#include <draco/compression/point_cloud/point_cloud_decoder.h>
#include <draco/core/varint_decoding.h>
#include <draco/metadata/metadata_decoder.h>

namespace cubewarp {
namespace {

[[noreturn]] void refuse_draco(const std::string& cause) {
    throw Error("", "its Draco data is damaged: " + cause);
}

void require_draco_ok(const draco::Status& status) {
    if (!status.ok()) refuse_draco(status.error_msg_string());
}

void require_at_most(std::uint64_t claimed, std::uint64_t most, const char* what) {
    if (claimed > most)
        refuse_draco("it claims " + std::to_string(claimed) + " " + what + ", which is more than its accessors allow");
}

// libdraco allocates for the counts that follow the header, so they are read here first. Returns whether it is a mesh.
bool check_draco_counts(draco::DecoderBuffer buffer, const DracoGeometry::Stated& stated) {
    draco::DracoHeader header{};
    require_draco_ok(draco::PointCloudDecoder::DecodeHeader(&buffer, &header));
    if (std::pair<int, int>(header.version_major, header.version_minor) < std::pair(2, 2)) {
        throw Error("", "its Draco data is of version " + std::to_string(header.version_major) + "." +
                            std::to_string(header.version_minor) + ", and glTF needs 2.2; export the model again");
    }
    draco::GeometryMetadata metadata;
    if ((header.flags & METADATA_FLAG_MASK) != 0 &&
        !draco::MetadataDecoder().DecodeGeometryMetadata(&buffer, &metadata))
        refuse_draco("its metadata cannot be read");

    const bool is_mesh = header.encoder_type == draco::TRIANGULAR_MESH;
    std::uint32_t vertices = 0;
    std::uint32_t triangles = 0;
    bool has_counts = false;
    if (!is_mesh) {
        has_counts = buffer.Decode(&vertices);
    } else if (header.encoder_method == draco::MESH_SEQUENTIAL_ENCODING) {
        has_counts = draco::DecodeVarint(&triangles, &buffer) && draco::DecodeVarint(&vertices, &buffer);
    } else {
        std::uint8_t traversal = 0;
        has_counts = buffer.Decode(&traversal) && draco::DecodeVarint(&vertices, &buffer) &&
                     draco::DecodeVarint(&triangles, &buffer);
    }
    if (!has_counts) refuse_draco("it ends within its header");
    require_at_most(triangles, stated.triangles, "triangles");
    // Draco splits vertices where the surface is not a manifold, and some exporters state the count from before that.
    require_at_most(vertices, std::max<std::uint64_t>(stated.vertices, std::uint64_t{3} * triangles), "vertices");
    return is_mesh;
}

template <class Number>
void convert_draco_values(const draco::PointAttribute& values, std::size_t stride, std::span<std::uint8_t> bytes) {
    for (std::uint32_t vertex = 0; vertex < bytes.size() / stride; ++vertex) {
        const draco::AttributeValueIndex index = values.mapped_index(draco::PointIndex(vertex));
        std::array<Number, 4> value{};
        if (index.value() >= values.size() || !values.ConvertValue(index, value.data()))
            refuse_draco("the value of vertex " + std::to_string(vertex) + " is missing, or does not fit its accessor");
        std::memcpy(&bytes[vertex * stride], value.data(), values.num_components() * sizeof(Number));
    }
}

}  // namespace

struct DracoGeometry::Decoded {
    draco::Mesh mesh;  // It is a point cloud too.
};

DracoGeometry::DracoGeometry(std::span<const std::uint8_t> payload, const Stated& stated) {
    draco::DecoderBuffer buffer;
    buffer.Init(reinterpret_cast<const char*>(payload.data()), payload.size());
    const auto decoded = std::make_shared<Decoded>();
    draco::PointCloud* cloud = &decoded->mesh;
    require_draco_ok(check_draco_counts(buffer, stated)
                         ? draco::Decoder().DecodeBufferToGeometry(&buffer, &decoded->mesh)
                         : draco::Decoder().DecodeBufferToGeometry(&buffer, cloud));
    decoded_ = decoded;
}

std::size_t DracoGeometry::vertex_count() const {
    return decoded_->mesh.num_points();
}

std::vector<std::uint32_t> DracoGeometry::indices() const {
    const draco::Mesh& mesh = decoded_->mesh;
    std::vector<std::uint32_t> indices;
    indices.reserve(std::size_t{3} * mesh.num_faces());
    for (draco::FaceIndex face(0); face < mesh.num_faces(); ++face) {
        for (const draco::PointIndex& corner : mesh.face(face)) {
            if (corner.value() >= mesh.num_points()) refuse_draco("it has an index beyond its vertices");
            indices.push_back(corner.value());
        }
    }
    return indices;
}

std::vector<std::uint8_t> DracoGeometry::attribute(std::uint32_t id, const Format& format) const {
    const draco::PointAttribute* values = decoded_->mesh.GetAttributeByUniqueId(id);
    const std::string name = "attribute " + std::to_string(id);
    if (values == nullptr) refuse_draco("it has no " + name);
    if (values->num_components() != format.width || format.width > 4)
        refuse_draco("its " + name + " is not of its accessor's type");
    if (values->buffer() == nullptr || (!values->is_mapping_identity() && values->indices_map_size() < vertex_count()))
        refuse_draco("its " + name + " lacks some vertices");

    std::vector<std::uint8_t> bytes(vertex_count() * format.stride);
    switch (format.component) {
        case Component::int8: convert_draco_values<std::int8_t>(*values, format.stride, bytes); break;
        case Component::uint8: convert_draco_values<std::uint8_t>(*values, format.stride, bytes); break;
        case Component::int16: convert_draco_values<std::int16_t>(*values, format.stride, bytes); break;
        case Component::uint16: convert_draco_values<std::uint16_t>(*values, format.stride, bytes); break;
        case Component::int32: convert_draco_values<std::int32_t>(*values, format.stride, bytes); break;
        case Component::uint32: convert_draco_values<std::uint32_t>(*values, format.stride, bytes); break;
        case Component::float32: convert_draco_values<float>(*values, format.stride, bytes); break;
    }
    return bytes;
}

}  // namespace cubewarp
