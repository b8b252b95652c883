// Builds a plain glTF document, the way an exporter would.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <string_view>
#include <vector>

#include "decoder/gltf/accessor.hpp"
#include "decoder/gltf/document.hpp"
#include "decoder/math/affine.hpp"

namespace cubewarp::samples {

using Float2 = std::array<float, 2>;

// An attribute that is left empty is not written. With no indices, it is drawn as points.
struct Geometry {
    std::vector<Float3> positions, normals;
    std::vector<Quat> tangents;
    std::vector<Float2> uvs;
    std::vector<std::array<std::uint8_t, 4>> joints;
    std::vector<Quat> weights;
    std::vector<std::uint16_t> indices;
};

constexpr Float3 narrow3(const Vec3& v) {
    return {static_cast<float>(v[0]), static_cast<float>(v[1]), static_cast<float>(v[2])};
}

// The rotation by so many degrees about an axis of any length.
Vec4 turn_about(const Vec3& axis, double degrees);

// A material of one colour.
Json paint(const Vec3& colour, double roughness, double metallic = 0);

// `count` key times from zero, `step` seconds apart.
std::vector<float> even_times(std::size_t count, double step);

class Builder {
  public:
    Builder();

    Json& json() { return document_.json; }

    // Appends to one of the root's arrays, and returns the index.
    std::size_t add(const char* collection, Json item);

    std::size_t add_view(std::span<const std::uint8_t> bytes, Json members = Json::object());

    // An accessor in a view of its own.
    template <class Element>
    std::size_t add_accessor(const std::vector<Element>& elements, std::string_view type,
                             Component component = Component::float32, unsigned target = 0) {
        const Json members = target == 0 ? Json::object() : Json{{"target", target}};
        return add("accessors", {{"bufferView", add_view(bytes_of(elements), members)},
                                 {"componentType", component},
                                 {"count", elements.size()},
                                 {"type", type}});
    }

    // These two state the min and max that glTF requires of them.
    std::size_t add_times(const std::vector<float>& seconds);
    std::size_t add_positions(const std::vector<Float3>& positions);

    Json make_primitive(const Geometry& geometry);

    // A mesh of one primitive, with a material of its own.
    std::size_t add_mesh(std::string_view name, const Geometry& geometry, Json material);

    // Under `parent`, or else in the scene.
    std::size_t add_node(Json node, std::size_t parent = Run::no_view);

    void add_channel(std::size_t clip, std::size_t node, std::string_view path, std::size_t input, std::size_t output,
                     std::string_view interpolation = "LINEAR");

    void use_extension(std::string_view name, bool required = false);

    std::vector<std::uint8_t> glb() const;

  private:
    Document document_;
};

}  // namespace cubewarp::samples
