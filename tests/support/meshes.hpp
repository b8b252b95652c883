// Reads packed meshes back for tests, apart from the encoder's own measuring.
#pragma once

#include <numeric>

#include "decoder/scene/triangles.hpp"
#include "tests/support/packing.hpp"

namespace cubewarp::test {

// A wavy sheet, one unit wide, from this x on. Its last column has the very floats of the next sheet's first.
inline Geometry wavy_sheet(double left, std::size_t columns = 12, double width = 1) {
    Geometry geometry;
    samples::add_surface(geometry, columns, 12, [&](double u, double v) {
        const double x = left + u * width;
        const double slope = 0.6 * std::cos(3 * x + 2 * v);
        // The normals are bent a little, as an artist might, so that no face predicts them.
        return samples::SurfacePoint{{x, -v, 0.2 * std::sin(3 * x + 2 * v)},
                                     scaled({-slope, 0.1, 1}, 1 / std::hypot(slope, 0.1, 1)),
                                     scaled({1, 0, slope}, 1 / std::hypot(1, slope))};
    });
    return geometry;
}

// With an attribute _ID, which must stay exact, and so says which vertex became which.
inline Json numbered_primitive(Builder& builder, const Geometry& geometry) {
    Json primitive = builder.make_primitive(geometry);
    std::vector<float> numbers(geometry.positions.size());
    std::iota(numbers.begin(), numbers.end(), 0.0F);
    primitive["attributes"]["_ID"] = builder.add_accessor(numbers, "SCALAR");
    return primitive;
}

inline std::size_t show(Builder& builder, const Json& primitive, Json node = Json::object()) {
    node["mesh"] = add_mesh(builder, primitive);
    return builder.add_node(std::move(node));
}

inline const Json& primitive_of(const Document& document, std::size_t mesh = 0, std::size_t index = 0) {
    return document.json["meshes"][mesh]["primitives"][index];
}

template <class Element>
std::vector<Element> attribute_of(const Document& document, const char* name, std::size_t mesh = 0) {
    return Accessor(document, primitive_of(document, mesh)["attributes"][name]).read<Element>();
}

// The values of an accessor of a numbered primitive, in the source's order. Dropped vertices are left at zero.
template <class Element>
std::vector<Element> in_source_order(const Document& document, std::size_t accessor, std::size_t mesh = 0) {
    const std::vector<float> numbers = attribute_of<float>(document, "_ID", mesh);
    const std::vector<Element> values = Accessor(document, accessor).read<Element>();
    std::vector<Element> sorted(static_cast<std::size_t>(std::ranges::max(numbers)) + 1);
    for (std::size_t i = 0; i < numbers.size(); ++i) sorted[static_cast<std::size_t>(numbers[i])] = values[i];
    return sorted;
}

template <class Element>
std::vector<Element> in_source_order(const Document& document, const char* name, std::size_t mesh = 0) {
    return in_source_order<Element>(document, uint_member(primitive_of(document, mesh)["attributes"], name), mesh);
}

// The indices of a numbered primitive, as the source's vertices.
inline std::vector<std::uint32_t> source_indices(const Document& document, std::size_t mesh = 0) {
    const Scene scene(document);
    const std::vector<float> numbers = attribute_of<float>(document, "_ID", mesh);
    std::vector<std::uint32_t> indices = read_indices(scene, scene.meshes[mesh].primitives[0]);
    for (std::uint32_t& index : indices) index = static_cast<std::uint32_t>(numbers[index]);
    return indices;
}

// Each starts at its least corner.
inline std::vector<Triangle> turned_triangles(std::span<const std::uint32_t> indices) {
    std::vector<Triangle> triangles = list_triangles(Primitive::triangles, indices);
    for (Triangle& triangle : triangles)
        std::rotate(triangle.begin(), std::ranges::min_element(triangle), triangle.end());
    return triangles;
}

inline double furthest_between(std::span<const Float3> a, std::span<const Float3> b) {
    REQUIRE(a.size() == b.size());
    double furthest = 0;
    for (std::size_t i = 0; i < a.size(); ++i)
        furthest = std::max(furthest, length(minus(to_vec3(a[i]), to_vec3(b[i]))));
    return furthest;
}

inline bool left_alone(const PackTrip& trip, std::string_view reason) {
    return std::ranges::any_of(trip.report.left_alone, [&](const auto& item) { return contains(item.reason, reason); });
}

}  // namespace cubewarp::test
