#include "encoder/measure/levers.hpp"

#include <algorithm>
#include <cmath>

#include "encoder/measure/extent.hpp"

namespace cubewarp {
namespace {

// By node: how far its own vertices, and those that are bound to it, lie from its origin.
std::vector<double> vertex_reaches(const Scene& scene) {
    std::vector<double> reaches(scene.nodes.size());
    for (std::size_t i = 0; i < scene.nodes.size(); ++i) {
        const Node& node = scene.nodes[i];
        if (node.mesh == none) continue;
        if (node.instanced()) reaches[i] = HUGE_VAL;
        const Skin rigid{{i}, {Affine()}};
        const Skin& skin = node.skin == none ? rigid : scene.skins[node.skin];
        for (const Primitive& primitive : scene.meshes[node.mesh].primitives) {
            for (const Vec3& corner : bounding_corners(scene, i, primitive)) {
                for (std::size_t k = 0; k < skin.joints.size(); ++k) {
                    double& reach = reaches[skin.joints[k]];
                    reach = std::max(reach, length(skin.inverse_binds[k] * corner));
                }
            }
        }
    }
    return reaches;
}

}  // namespace

std::vector<double> translation_levers(const Scene& scene) {
    const std::vector<double> factors = largest_factors(scene);
    std::vector<double> levers(scene.nodes.size(), 1);
    for (const std::size_t node : scene.parents_first) {
        const std::size_t parent = scene.nodes[node].parent;
        // A game may scale up a parent that the file hides, so that gives no licence.
        if (parent != none) levers[node] = levers[parent] * (factors[parent] > 0 ? factors[parent] : 1);
    }
    return levers;
}

std::vector<double> scale_levers(const Scene& scene) {
    const std::vector<double> factors = largest_factors(scene);
    const std::vector<double> offsets = largest_offsets(scene);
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
