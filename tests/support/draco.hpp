// Makes Draco files with libdraco's encoder, as an exporter does.
#pragma once

#include <draco/compression/encode.h>

#include "tests/support/files.hpp"

namespace cubewarp::test {

// A primitive whose accessors have no views. One without indices becomes a point cloud.
inline Json draco_primitive(Builder& builder, const Geometry& geometry, bool is_sequential = false) {
    draco::Mesh mesh;
    mesh.set_num_points(static_cast<std::uint32_t>(geometry.positions.size()));
    for (std::size_t i = 0; i < geometry.indices.size(); i += 3) {
        const auto corner = [&](std::size_t k) { return draco::PointIndex(geometry.indices[i + k]); };
        mesh.AddFace({corner(0), corner(1), corner(2)});
    }
    Json primitive;
    Json ids;
    using Kind = draco::GeometryAttribute;
    const auto add = [&](const char* name, Kind::Type kind, const auto& values) {
        if (values.empty()) return;
        const bool is_bytes = sizeof values[0][0] == 1;
        const auto width = static_cast<std::uint8_t>(values[0].size());
        Kind format;
        format.Init(kind, nullptr, width, is_bytes ? draco::DT_UINT8 : draco::DT_FLOAT32, false, sizeof values[0], 0);
        draco::PointAttribute& attribute = *mesh.attribute(mesh.AddAttribute(format, true, mesh.num_points()));
        for (std::uint32_t i = 0; i < values.size(); ++i)
            attribute.SetAttributeValue(draco::AttributeValueIndex(i), values[i].data());
        ids[name] = attribute.unique_id();
        primitive["attributes"][name] =
            builder.add("accessors", {{"componentType", is_bytes ? Component::uint8 : Component::float32},
                                      {"count", values.size()},
                                      {"type", "VEC" + std::to_string(width)}});
    };
    add("POSITION", Kind::POSITION, geometry.positions);
    add("NORMAL", Kind::NORMAL, geometry.normals);
    add("TEXCOORD_0", Kind::TEX_COORD, geometry.uvs);
    add("JOINTS_0", Kind::GENERIC, geometry.joints);
    add("WEIGHTS_0", Kind::GENERIC, geometry.weights);

    // These are the defaults of most exporters.
    draco::Encoder encoder;
    encoder.SetAttributeQuantization(Kind::POSITION, 14);
    encoder.SetAttributeQuantization(Kind::NORMAL, 10);
    encoder.SetAttributeQuantization(Kind::TEX_COORD, 12);
    if (is_sequential) encoder.SetEncodingMethod(draco::MESH_SEQUENTIAL_ENCODING);
    draco::EncoderBuffer payload;
    if (geometry.indices.empty()) {
        REQUIRE(encoder.EncodePointCloudToBuffer(mesh, &payload).ok());
        primitive["mode"] = 0;
    } else {
        REQUIRE(encoder.EncodeMeshToBuffer(mesh, &payload).ok());
        primitive["indices"] =
            builder.add("accessors",
                        {{"componentType", Component::uint16}, {"count", geometry.indices.size()}, {"type", "SCALAR"}});
    }
    primitive["extensions"]["KHR_draco_mesh_compression"] = {{"bufferView", builder.add_view(bytes_of(payload))},
                                                             {"attributes", ids}};
    builder.use_extension("KHR_draco_mesh_compression", true);
    return primitive;
}

}  // namespace cubewarp::test
