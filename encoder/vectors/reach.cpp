#include "encoder/vectors/reach.hpp"

#include <algorithm>
#include <cmath>

#include "encoder/measure/body.hpp"

namespace cubewarp {
namespace {

double largest_part(const Vec3& v) {
    return std::max({std::abs(v[0]), std::abs(v[1]), std::abs(v[2])});
}

// By node: the largest norm of its translation or scale. A cubic curve can overshoot its keys by 4/27 of each tangent
// times the segment's duration.
std::vector<double> largest_norms(const Scene& scene, Path path, double (*norm)(const Vec3&)) {
    std::vector<double> norms;
    norms.reserve(scene.nodes.size());
    for (const Node& node : scene.nodes) norms.push_back(norm(path == Path::scale ? node.scale : node.translation));
    for (const Clip& clip : scene.clips) {
        for (const Channel& channel : clip.channels) {
            if (channel.path != path || channel.node == none || !scene.playable(clip, channel)) continue;
            const Sampler& sampler = clip.samplers[channel.sampler];
            const Curve curve = scene.curve(sampler);
            const auto tangent = [&](std::size_t element) {
                const auto [x, y, z] = scene.accessors[sampler.output].element<3>(element);
                return norm({x, y, z});
            };
            for (std::size_t key = 0; key < curve.key_count(); ++key) {
                double largest = norm(curve.key_vector(key));
                if (sampler.interpolation == Interpolation::cubic && key > 0) {
                    largest = std::max(largest, norm(curve.key_vector(key - 1))) +
                              4.0 / 27 * (tangent(3 * key - 1) + tangent(3 * key)) *
                                  std::abs(curve.time(key) - curve.time(key - 1));
                }
                norms[channel.node] = std::max(norms[channel.node], largest);
            }
        }
    }
    return norms;
}

double morph_reach(const Scene& scene, const Primitive& primitive) {
    double reach = 0;
    for (const std::size_t target : primitive.target_positions) {
        if (!scene.has(target, 3)) continue;
        double longest = 0;
        for (const auto& [x, y, z] : scene.accessors[target].read<std::array<float, 3>>())
            longest = std::max(longest, length({x, y, z}));
        reach += longest;
    }
    return reach;
}

// By node: how far its own vertices, and those that are bound to it, lie from its origin.
std::vector<double> vertex_reaches(const Scene& scene) {
    std::vector<double> reaches(scene.nodes.size());
    for (std::size_t i = 0; i < scene.nodes.size(); ++i) {
        const Node& node = scene.nodes[i];
        if (node.mesh == none) continue;
        if (std::min({node.instance_translation, node.instance_rotation, node.instance_scale}) != none)
            reaches[i] = HUGE_VAL;
        const Skin rigid{{i}, {Affine()}};
        const Skin& skin = node.skin == none ? rigid : scene.skins[node.skin];
        for (const Primitive& primitive : scene.meshes[node.mesh].primitives) {
            const double morphed = morph_reach(scene, primitive);
            for (const Vec3& corner : bounding_corners(scene, primitive)) {
                for (std::size_t k = 0; k < skin.joints.size(); ++k) {
                    const Affine& bind = skin.inverse_binds[k];
                    reaches[skin.joints[k]] =
                        std::max(reaches[skin.joints[k]], length(bind * corner) + bind.stretch() * morphed);
                }
            }
        }
    }
    return reaches;
}

}  // namespace

std::vector<double> translation_levers(const Scene& scene) {
    const std::vector<double> factors = largest_norms(scene, Path::scale, largest_part);
    std::vector<double> levers(scene.nodes.size(), 1);
    for (const std::size_t node : scene.parents_first) {
        const std::size_t parent = scene.nodes[node].parent;
        // A game may scale up a parent that the file hides, so that gives no licence.
        if (parent != none) levers[node] = levers[parent] * (factors[parent] > 0 ? factors[parent] : 1);
    }
    return levers;
}

std::vector<double> scale_levers(const Scene& scene) {
    const std::vector<double> factors = largest_norms(scene, Path::scale, largest_part);
    const std::vector<double> offsets = largest_norms(scene, Path::translation, length);
    std::vector<double> reaches = vertex_reaches(scene);
    for (auto node = scene.parents_first.rbegin(); node != scene.parents_first.rend(); ++node) {
        const std::size_t parent = scene.nodes[*node].parent;
        if (parent != none)
            reaches[parent] = std::max(reaches[parent], offsets[*node] + factors[*node] * reaches[*node]);
    }
    const std::vector<double> levers = translation_levers(scene);
    for (std::size_t node = 0; node < reaches.size(); ++node) reaches[node] *= levers[node];
    return reaches;
}

}  // namespace cubewarp
