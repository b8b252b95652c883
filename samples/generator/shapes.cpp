#include "samples/generator/shapes.hpp"

#include <cassert>
#include <numbers>

namespace cubewarp::samples {

std::size_t add_surface(Geometry& geometry, std::size_t columns, std::size_t rows,
                        const std::function<SurfacePoint(double u, double v)>& surface) {
    assert(columns > 0 && rows > 0);
    const std::size_t first = geometry.positions.size();
    bool mirrored = false;
    for (std::size_t row = 0; row <= rows; ++row) {
        for (std::size_t column = 0; column <= columns; ++column) {
            const double u = static_cast<double>(column) / static_cast<double>(columns);
            const double v = static_cast<double>(row) / static_cast<double>(rows);
            const auto [position, normal, tangent, handedness] = surface(u, v);
            geometry.positions.push_back(narrow3(position));
            geometry.normals.push_back(narrow3(normal));
            geometry.tangents.push_back(narrow({tangent[0], tangent[1], tangent[2], handedness}));
            geometry.uvs.push_back({static_cast<float>(u), static_cast<float>(v)});
            mirrored = handedness < 0;
        }
    }
    assert(geometry.positions.size() <= 0xFFFF);  // Indices have 16 bits, and glTF reserves the last value.

    // A mirrored surface swaps the two steps, so that its triangles still face the way of its normals.
    const std::size_t down = mirrored ? 1 : columns + 1;
    const std::size_t across = mirrored ? columns + 1 : 1;
    for (std::size_t row = 0; row < rows; ++row) {
        for (std::size_t column = 0; column < columns; ++column) {
            const std::size_t corner = first + row * (columns + 1) + column;
            for (const std::size_t step : {std::size_t{0}, down, across, across, down, down + across}) {
                geometry.indices.push_back(static_cast<std::uint16_t>(corner + step));
            }
        }
    }
    return first;
}

std::size_t add_capsule(Geometry& geometry, const Vec3& centre, double half_length, double radius,
                        std::size_t columns) {
    // A quarter circle, the straight side, and another quarter circle each take a third of v.
    const double side = half_length > 0 ? 1.0 / 3 : 0;
    const std::size_t rows = half_length > 0 ? 3 * (columns / 4) : columns / 2;
    return add_surface(geometry, columns, rows, [&](double u, double v) {
        const double along = side > 0 ? std::clamp((v - side) / side, 0.0, 1.0) : 0;
        const double polar = std::numbers::pi * (v - along * side) / (1 - side);
        const double around = 2 * std::numbers::pi * (u - 0.5);
        const Vec3 normal{std::sin(polar) * std::sin(around), std::cos(polar), std::sin(polar) * std::cos(around)};
        Vec3 position{centre[0], centre[1] + half_length * (1 - 2 * along), centre[2]};
        add_scaled(position, normal, radius);
        return SurfacePoint{position, normal, {std::cos(around), 0, -std::sin(around)}};
    });
}

const std::array<std::array<Vec3, 2>, 6> box_faces{{{{{0, 0, 1}, {1, 0, 0}}},
                                                    {{{0, 0, -1}, {-1, 0, 0}}},
                                                    {{{1, 0, 0}, {0, 0, -1}}},
                                                    {{{-1, 0, 0}, {0, 0, 1}}},
                                                    {{{0, 1, 0}, {1, 0, 0}}},
                                                    {{{0, -1, 0}, {1, 0, 0}}}}};

void add_box(Geometry& geometry, const Vec3& centre, const Vec3& half_size) {
    for (const auto& face : box_faces) {
        add_surface(geometry, 1, 1, [&](double u, double v) {
            const auto& [normal, tangent] = face;
            Vec3 position = normal;
            add_scaled(position, tangent, 2 * u - 1);
            add_scaled(position, cross(normal, tangent), 1 - 2 * v);
            for (std::size_t k = 0; k < 3; ++k) position[k] = centre[k] + position[k] * half_size[k];
            return SurfacePoint{position, normal, tangent};
        });
    }
}

void add_cone(Geometry& geometry, double radius, double height) {
    add_surface(geometry, 12, 1, [&](double u, double v) {
        const Vec3 out{std::sin(2 * std::numbers::pi * u), 0, std::cos(2 * std::numbers::pi * u)};
        const Vec3 normal = scaled({height * out[0], radius, height * out[2]}, 1 / std::hypot(radius, height));
        return SurfacePoint{{v * radius * out[0], (1 - v) * height, v * radius * out[2]}, normal, {out[2], 0, -out[0]}};
    });
}

}  // namespace cubewarp::samples
