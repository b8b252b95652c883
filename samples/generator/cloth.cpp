// The cloth is a formula and not a simulation, so it is quick to make at any size. Its numbers are chosen for the look.
#include "samples/generator/cloth.hpp"

#include <cmath>

#include "samples/generator/shapes.hpp"

namespace cubewarp::samples {
namespace {

constexpr double frame_seconds = 1.0 / 30;

// Three waves run towards the free edge. Their periods share no multiple, so no frame repeats.
Vec3 cloth_position(double u, double v, double seconds) {
    const double swell = std::sin(7 * u - 2 * v - 5.3 * seconds);
    const double ripple = std::sin(13 * u + 5 * v - 8.9 * seconds);
    const double sway = std::sin(2 * u - 1.7 * seconds);
    return {1.5 * u - 0.75 - 0.03 * u * swell * swell, 0.5 - v - 0.08 * u * u + 0.03 * u * sway,
            u * (0.14 * swell + 0.04 * ripple + 0.12 * sway)};
}

Geometry cloth_at(std::size_t columns, std::size_t rows, double seconds) {
    Geometry cloth;
    add_surface(cloth, columns, rows, [&](double u, double v) {
        // The normal comes from differences over a step far below a quad's size, and far above a double's rounding.
        constexpr double nudge = 1e-5;
        const Vec3 position = cloth_position(u, v, seconds);
        const Vec3 normal = cross(minus(cloth_position(u, v + nudge, seconds), position),
                                  minus(cloth_position(u + nudge, v, seconds), position));
        return SurfacePoint{position, scaled(normal, 1 / length(normal)), {}};
    });
    cloth.tangents.clear();
    return cloth;
}

std::vector<Float3> deltas_from(const std::vector<Float3>& base, std::vector<Float3> frame) {
    for (std::size_t v = 0; v < base.size(); ++v) {
        for (std::size_t k = 0; k < 3; ++k) frame[v][k] -= base[v][k];
    }
    return frame;
}

}  // namespace

Builder waving_cloth(std::size_t columns, std::size_t rows, std::size_t frames, bool with_normals) {
    Builder builder;
    Geometry base = cloth_at(columns, rows, 0);
    if (!with_normals) base.normals.clear();
    Json material = paint({0.75, 0.16, 0.12}, 0.9);
    material["doubleSided"] = true;
    const std::size_t mesh = builder.add_mesh("Cloth", base, std::move(material));

    // Each key gives all its weight to its own frame's target.
    Json targets = Json::array();
    std::vector<float> weights(frames * frames);
    for (std::size_t frame = 0; frame < frames; ++frame) {
        const Geometry cloth = cloth_at(columns, rows, static_cast<double>(frame) * frame_seconds);
        Json target{{"POSITION", builder.add_positions(deltas_from(base.positions, cloth.positions))}};
        if (with_normals) {
            target["NORMAL"] = builder.add_accessor(deltas_from(base.normals, cloth.normals), "VEC3",
                                                    Component::float32, vertex_buffer_target);
        }
        targets.push_back(std::move(target));
        weights[frame * frames + frame] = 1;
    }
    builder.json()["meshes"][mesh]["primitives"][0]["targets"] = std::move(targets);

    const std::size_t node = builder.add_node({{"name", "Cloth"}, {"mesh", mesh}});
    const std::size_t clip = builder.add("animations", {{"name", "Wave"}});
    const std::size_t times = builder.add_times(even_times(frames, frame_seconds));
    builder.add_channel(clip, node, "weights", times, builder.add_accessor(weights, "SCALAR"));
    return builder;
}

}  // namespace cubewarp::samples
