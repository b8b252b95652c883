#include "samples/generator/builder.hpp"

#include <algorithm>
#include <cassert>
#include <utility>

#include "decoder/gltf/assemble.hpp"

namespace cubewarp::samples {

Vec4 turn_about(const Vec3& axis, double degrees) {
    const double half = degrees / (2 * degrees_per_radian);
    const Vec3 v = scaled(axis, std::sin(half) / length(axis));
    return {v[0], v[1], v[2], std::cos(half)};
}

Json paint(const Vec3& colour, double roughness, double metallic) {
    return {{"pbrMetallicRoughness",
             {{"baseColorFactor", {colour[0], colour[1], colour[2], 1}},
              {"metallicFactor", metallic},
              {"roughnessFactor", roughness}}}};
}

std::vector<float> even_times(std::size_t count, double step) {
    std::vector<float> times(count);
    for (std::size_t i = 0; i < count; ++i) times[i] = static_cast<float>(static_cast<double>(i) * step);
    return times;
}

Builder::Builder() {
    json() = {{"asset", {{"version", "2.0"}, {"generator", "Cubewarp sample generator"}}}};
}

std::size_t Builder::add(const char* collection, Json item) {
    json()[collection].push_back(std::move(item));
    return json()[collection].size() - 1;
}

std::size_t Builder::add_view(std::span<const std::uint8_t> bytes, Json members) {
    return document_.add_view({Bytes(std::vector(bytes.begin(), bytes.end())), {}, {}}, std::move(members));
}

std::size_t Builder::add_times(const std::vector<float>& seconds) {
    assert(!seconds.empty());
    const std::size_t index = add_accessor(seconds, "SCALAR");
    json()["accessors"][index].update(
        {{"min", Json::array({seconds.front()})}, {"max", Json::array({seconds.back()})}});
    return index;
}

std::size_t Builder::add_positions(const std::vector<Float3>& positions) {
    assert(!positions.empty());
    Float3 low = positions.front();
    Float3 high = low;
    for (const Float3& position : positions) {
        for (std::size_t k = 0; k < 3; ++k) {
            low[k] = std::min(low[k], position[k]);
            high[k] = std::max(high[k], position[k]);
        }
    }
    const std::size_t index = add_accessor(positions, "VEC3", Component::float32, vertex_buffer_target);
    json()["accessors"][index].update({{"min", low}, {"max", high}});
    return index;
}

Json Builder::make_primitive(const Geometry& geometry) {
    Json attributes{{"POSITION", add_positions(geometry.positions)}};
    const auto attribute = [&](const char* name, const auto& values, std::string_view type, Component component) {
        if (!values.empty()) attributes[name] = add_accessor(values, type, component, vertex_buffer_target);
    };
    attribute("NORMAL", geometry.normals, "VEC3", Component::float32);
    attribute("TANGENT", geometry.tangents, "VEC4", Component::float32);
    attribute("TEXCOORD_0", geometry.uvs, "VEC2", Component::float32);
    attribute("JOINTS_0", geometry.joints, "VEC4", Component::uint8);
    attribute("WEIGHTS_0", geometry.weights, "VEC4", Component::float32);
    Json primitive{{"attributes", std::move(attributes)}};
    if (geometry.indices.empty()) {
        primitive["mode"] = 0;  // POINTS.
    } else {
        primitive["indices"] = add_accessor(geometry.indices, "SCALAR", Component::uint16, index_buffer_target);
    }
    return primitive;
}

std::size_t Builder::add_mesh(std::string_view name, const Geometry& geometry, Json material) {
    Json primitive = make_primitive(geometry);
    primitive["material"] = add("materials", std::move(material));
    return add("meshes", {{"name", name}, {"primitives", Json::array({primitive})}});
}

std::size_t Builder::add_node(Json node, std::size_t parent) {
    if (!json().contains("scenes")) json()["scene"] = add("scenes", Json::object());
    const std::size_t index = add("nodes", std::move(node));
    Json& siblings = parent == Run::no_view ? json()["scenes"][0]["nodes"] : json()["nodes"][parent]["children"];
    siblings.push_back(index);
    return index;
}

void Builder::add_channel(std::size_t clip, std::size_t node, std::string_view path, std::size_t input,
                          std::size_t output, std::string_view interpolation) {
    Json& animation = json()["animations"][clip];
    const std::size_t sampler = animation["samplers"].size();
    animation["samplers"].push_back({{"input", input}, {"output", output}, {"interpolation", interpolation}});
    animation["channels"].push_back({{"sampler", sampler}, {"target", {{"node", node}, {"path", path}}}});
}

void Builder::use_extension(std::string_view name, bool required) {
    document_.list_extension("extensionsUsed", name, true);
    if (required) document_.list_extension("extensionsRequired", name, true);
}

std::vector<std::uint8_t> Builder::glb() const {
    Document document = document_;
    const Assembly assembly = assemble(document);
    return make_glb(document, assembly.binary).flatten();
}

}  // namespace cubewarp::samples
