// The samples about tangent frames.
#include <numbers>

#include <stb_image_write.h>

#include "samples/generator/catalogue.hpp"
#include "samples/generator/shapes.hpp"

namespace cubewarp::samples {
namespace {

// One round stud. It looks the same however it is turned or mirrored, but only under the right frame.
std::vector<std::uint8_t> stud_png() {
    constexpr int size = 64;
    constexpr double stud_radius = 0.72;  // The picture spans -1 to 1.

    std::vector<std::uint8_t> pixels;
    for (int row = 0; row < size; ++row) {
        for (int column = 0; column < size; ++column) {
            const double x = (2.0 * column + 1 - size) / size;
            const double y = (size - 1 - 2.0 * row) / size;
            // It fades out over a pixel and a half, so that the rim is not jagged.
            const double slope = std::clamp((stud_radius - std::hypot(x, y)) * size / 3, 0.0, 1.0);
            const Vec3 normal{slope * x, slope * y, std::sqrt(1 - slope * slope * (x * x + y * y))};
            for (const double part : normal)
                pixels.push_back(static_cast<std::uint8_t>(std::lround(127.5 * (part + 1))));
        }
    }
    std::vector<std::uint8_t> png;
    const auto append = [](void* to, void* bytes, int count) {
        std::copy_n(static_cast<std::uint8_t*>(bytes), count,
                    std::back_inserter(*static_cast<std::vector<std::uint8_t>*>(to)));
    };
    stbi_write_png_to_func(append, &png, size, size, 3, pixels.data(), 0);
    return png;
}

// A model of one mesh, with the stud as its normal map.
Builder studded(std::string_view name, const Geometry& geometry, Json material) {
    Builder builder;
    const std::size_t image =
        builder.add("images", {{"bufferView", builder.add_view(stud_png())}, {"mimeType", "image/png"}});
    material["normalTexture"] = {{"index", builder.add("textures", {{"source", image}})}};
    builder.add_node({{"name", name}, {"mesh", builder.add_mesh(name, geometry, std::move(material))}});
    return builder;
}

}  // namespace

Builder mirrored_normal_map() {
    Geometry wall;
    // Each quarter's u runs towards the middle, and so does its v.
    for (const double across : {1, -1}) {
        for (const double down : {1, -1}) {
            add_surface(wall, 8, 1, [&](double u, double v) {
                const double angle = 0.5 * across * (u - 1);
                const Vec3 normal{std::sin(angle), 0, std::cos(angle)};
                return SurfacePoint{{2 * normal[0], down * (1 - v), 2 * normal[2]},
                                    normal,
                                    scaled({normal[2], 0, -normal[0]}, across),
                                    across * down};
            });
        }
    }
    for (Float2& uv : wall.uvs) uv = {2 * uv[0], 2 * uv[1]};
    return studded("Wall", wall, paint({0.2, 0.45, 0.8}, 0.45));
}

Builder axis_aligned_frames() {
    Geometry cube;
    for (const auto& face : box_faces) {
        const Vec3& normal = face[0];
        const Vec3 up = cross(normal, face[1]);
        const std::array tangents{face[1], up, scaled(face[1], -1), scaled(up, -1)};
        // A face has eight frames, four tangents in each hand, on nine tiles. The middle one repeats the first.
        constexpr std::array variant_of_tile{0, 1, 2, 3, 0, 4, 5, 6, 7};
        for (int tile = 0; tile < 9; ++tile) {
            const int variant = variant_of_tile[tile];
            const int row = tile / 3;
            const Vec3& tangent = tangents[variant % 4];
            const double hand = variant < 4 ? 1 : -1;
            add_surface(cube, 1, 1, [&](double u, double v) {
                Vec3 position = scaled(normal, 0.75);
                add_scaled(position, face[1], 0.5 * (tile % 3 - 1));
                add_scaled(position, up, 0.5 * (row - 1));
                add_scaled(position, tangent, 0.5 * (u - 0.5));
                add_scaled(position, cross(normal, tangent), 0.5 * hand * (0.5 - v));
                return SurfacePoint{position, normal, tangent, hand};
            });
        }
    }
    return studded("Cube", cube, paint({0.15, 0.55, 0.35}, 0.25));
}

Builder frame_widths() {
    Builder builder;
    for (int i = 0; i < 3; ++i) {
        Geometry ball;
        add_capsule(ball, {0, 0, 0}, 0, 1, 40);
        ball.uvs.clear();
        const std::string name = std::to_string(16 + 8 * i) + " bits";
        const std::size_t mesh = builder.add_mesh(name, ball, paint({0.95, 0.8, 0.55}, 0.12, 1));
        builder.add_node({{"name", name}, {"mesh", mesh}, {"translation", {2.2 * (i - 1), 0, 0}}});
    }
    return builder;
}

Builder spinning_ring() {
    Geometry ring;
    add_surface(ring, 36, 12, [](double u, double v) {
        const Vec3 out{std::sin(2 * std::numbers::pi * u), 0, std::cos(2 * std::numbers::pi * u)};
        Vec3 normal = scaled(out, std::sin(2 * std::numbers::pi * v));
        normal[1] = std::cos(2 * std::numbers::pi * v);
        Vec3 position = out;
        add_scaled(position, normal, 0.35);
        return SurfacePoint{position, normal, {out[2], 0, -out[0]}};
    });
    for (Float2& uv : ring.uvs) uv = {18 * uv[0], 6 * uv[1]};
    Builder builder = studded("Ring", ring, paint({0.55, 0.25, 0.7}, 0.35));
    std::vector<Quat> keys(61);
    for (int key = 0; key <= 60; ++key)
        keys[key] = narrow(scalar::multiply(turn_about({0, 1, 0}, 6 * key), turn_about({1, 0, 0}, 55)));
    builder.add_channel(builder.add("animations", {{"name", "Spin"}}), 0, "rotation",
                        builder.add_times(even_times(keys.size(), 0.1)), builder.add_accessor(keys, "VEC4"));
    return builder;
}

}  // namespace cubewarp::samples
