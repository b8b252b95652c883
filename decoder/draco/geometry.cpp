#include "decoder/draco/geometry.hpp"

#include <draco/compression/decode.h>

#include "decoder/draco/header.hpp"

namespace cubewarp {
namespace {

void require_draco_ok(const draco::Status& status) {
    if (!status.ok()) refuse_draco(status.error_msg_string());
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
    require_draco_ok(check_draco_header(payload, stated)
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
