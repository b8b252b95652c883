#include "encoder/budget/budget_scene.hpp"

#include <algorithm>

#include "decoder/scene/hierarchy.hpp"
#include "encoder/measure/reach.hpp"

namespace cubewarp {
namespace {

// A joint that carries little still turns normals, and whatever a game attaches to it.
constexpr double coarsest_degrees = 2;

// The axes and diagonals of a ball. A turn's largest move falls between them, so they lie a little outside it.
void add_ball(double radius, std::vector<Vec3>& points) {
    constexpr double outside = 1.03;
    const double axis = outside * radius;
    const double corner = axis / std::sqrt(3.0);
    for (const double sign : {-1.0, 1.0}) {
        points.insert(points.end(), {{sign * axis, 0, 0}, {0, sign * axis, 0}, {0, 0, sign * axis}});
        for (const double y : {-corner, corner}) {
            for (const double z : {-corner, corner}) points.push_back({sign * corner, y, z});
        }
    }
}

// For each target, the vertex that it moves furthest.
std::vector<std::vector<Vec3>> most_morphed_vertices(const Scene& scene, std::size_t node) {
    // Beyond this many, as in a flipbook, an even choice will do.
    constexpr std::size_t most_vertices = 32;
    std::vector<std::vector<Vec3>> vertices;
    if (scene.nodes[node].mesh == none) return vertices;
    for (const Primitive& primitive : scene.meshes[scene.nodes[node].mesh].primitives) {
        std::vector<std::size_t> chosen = primitive.target_positions;
        std::erase_if(chosen, [&](std::size_t target) { return !scene.has(target, 3); });
        keep_evenly(chosen, most_vertices);
        for (const std::size_t own : chosen) {
            const std::vector<Float3> offsets = scene.accessors[own].read<Float3>();
            const auto furthest = std::ranges::max_element(offsets, {}, [](const Float3& v) { return dot(v, v); });
            const auto vertex = static_cast<std::size_t>(furthest - offsets.begin());
            std::vector<Vec3>& in_targets = vertices.emplace_back();
            for (const std::size_t target : primitive.target_positions) {
                const bool has_it = scene.has(target, 3) && vertex < scene.accessors[target].count;
                in_targets.push_back(has_it ? to_vec3(scene.accessors[target].element<3>(vertex)) : Vec3{});
            }
        }
    }
    return vertices;
}

}  // namespace

BudgetScene::BudgetScene(const Scene& source, const PoseRules& rules)
    : scene(source), pairing(source, source, match_scenes(source, source), rules), probes(source.nodes.size()) {
    for (const Node& node : source.nodes) aims.push_back(node.has_camera_or_light);
    aims = with_ancestors(source, std::move(aims));

    for (const Clip& clip : source.clips) {
        for (const Channel& channel : source.posing_channels(clip)) {
            if (channel.path == Path::weights && !morphed.contains(channel.node))
                morphed[channel.node] = most_morphed_vertices(source, channel.node);
        }
    }
    for (const Body& body : pairing.bodies) {
        for (const Body::Bone& bone : body.bones()) {
            for (const Vec3& point : bone.extremes) probes[bone.node].push_back(bone.inverse_bind * point);
        }
    }
    for (std::size_t node = 0; node < probes.size(); ++node) {
        probes[node] = outermost(probes[node]);
        if (pairing.local_bare_reach[node] > 0) {
            add_ball(pairing.local_bare_reach[node], probes[node]);
        } else {
            probes[node].push_back({0, 0, 0});
        }
    }
}

std::vector<Poser::Channels> ways_to_play(const Scene& scene, const Clip& clip) {
    if (!shortens_reach(scene, clip)) return {Poser::Channels::all};
    return {Poser::Channels::all, Poser::Channels::rotations_and_weights};
}

double BudgetScene::ceiling_degrees(std::size_t node, double limit, double unknown_reach_degrees) const {
    if (node == none) return unknown_reach_degrees;
    // A bare joint keeps its reach by itself, since in a blend its parents' errors will not cancel its own.
    const double for_reach = degrees_per_radian * limit * pairing.units[node] / pairing.bare_reach[node];
    return std::min(aims[node] ? unknown_reach_degrees : coarsest_degrees, for_reach);
}

}  // namespace cubewarp
