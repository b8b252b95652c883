// Judges a result by posing every vertex at many even moments, apart from the encoder's own measuring and sampling.
#pragma once

#include "decoder/scene/poser.hpp"
#include "tests/support/files.hpp"

namespace cubewarp::test {

enum class Weights : std::uint8_t { as_stored, normalised };

inline Vec3 skinned_point(const Scene& scene, const Poser& poser, const Skin& skin, const Primitive& primitive,
                          std::size_t vertex, const Vec3& local, Weights reading) {
    const auto joints = scene.accessors[primitive.joints[0]].element<4>(vertex);
    auto weights = scene.accessors[primitive.weights[0]].element<4>(vertex);
    const float total = weights[0] + weights[1] + weights[2] + weights[3];
    if (reading == Weights::normalised) {
        for (float& weight : weights) weight = total > 0 ? weight / total : 0;
        if (total == 0) weights[0] = 1;
    }
    Vec3 world{};
    for (std::size_t k = 0; k < 4; ++k) {
        const auto joint = static_cast<std::size_t>(joints[k]);
        if (weights[k] != 0)
            add_scaled(world, poser.world(skin.joints[joint]) * (skin.inverse_binds[joint] * local), weights[k]);
    }
    return world;
}

// Every node's origin, then every vertex: morphed, then skinned or rigid.
inline std::vector<Vec3> all_points(const Scene& scene, const Poser& poser, Weights reading) {
    std::vector<Vec3> points;
    for (std::size_t i = 0; i < scene.nodes.size(); ++i) {
        const Node& node = scene.nodes[i];
        points.push_back(poser.world(i).origin());
        if (node.mesh == none) continue;
        const Primitive& primitive = scene.meshes[node.mesh].primitives[0];
        for (std::size_t v = 0; v < scene.accessors[primitive.position].count; ++v) {
            Vec3 local = to_vec3(scene.accessors[primitive.position].element<3>(v));
            for (std::size_t t = 0; t < poser.weights(i).size(); ++t)
                add_scaled(local, to_vec3(scene.accessors[primitive.target_positions[t]].element<3>(v)),
                           poser.weights(i)[t]);
            points.push_back(node.skin == none
                                 ? poser.world(i) * local
                                 : skinned_point(scene, poser, scene.skins[node.skin], primitive, v, local, reading));
        }
    }
    return points;
}

// Over `steps` even steps of each clip.
inline double furthest_point(const Document& source, const Document& result, int steps,
                             Weights reading = Weights::as_stored) {
    const Scene before(source);
    const Scene after(result);
    double furthest = 0;
    for (std::size_t clip = 0; clip < before.clips.size(); ++clip) {
        Poser a(before, before.clips[clip]);
        Poser b(after, after.clips[clip]);
        const double duration = before.duration(before.clips[clip]);
        for (int step = 0; step <= steps; ++step) {
            a.pose(duration * step / steps);
            b.pose(duration * step / steps);
            const std::vector<Vec3> from = all_points(before, a, reading);
            const std::vector<Vec3> to = all_points(after, b, reading);
            for (std::size_t i = 0; i < from.size(); ++i) furthest = std::max(furthest, length(minus(from[i], to[i])));
        }
    }
    return furthest;
}

// A tree of joints a tenth apart, each hung on one of the last `branching`, so 1 makes a chain. Each turns by about
// `degrees` from key to key, and there are `keys` of them, a second apart.
inline Builder random_rig(Random& random, std::size_t joints, std::size_t branching, std::size_t keys, double degrees) {
    Builder builder;
    const std::size_t clip = builder.add("animations", {{"name", "Flail"}});
    const std::size_t times = builder.add_times(samples::even_times(keys, 1));
    builder.add_node(Json::object());
    for (std::size_t i = 1; i <= joints; ++i) {
        const std::size_t parent = i - 1 - random.below(static_cast<std::uint32_t>(std::min(i, branching)));
        const std::size_t node = builder.add_node({{"translation", random.offset(0.1)}}, parent);
        // Neighbours turn about much the same axis, so that their turns add up.
        std::vector<Quat> turns;
        for (std::size_t key = 0; key < keys; ++key) {
            const double swing = key % 2 == 0 ? degrees / 2 : -degrees / 2;
            turns.push_back(
                narrow(samples::turn_about({random.between(-0.4, 0.4), 0.2, 1}, swing * random.between(0.5, 1.5))));
        }
        builder.add_channel(clip, node, "rotation", times, builder.add_accessor(turns, "VEC4"));
    }
    return builder;
}

}  // namespace cubewarp::test
