#include "encoder/measure/extent.hpp"

#include <cmath>
#include <optional>

#include "decoder/scene/hierarchy.hpp"
#include "decoder/scene/instances.hpp"
#include "decoder/scene/skinning.hpp"

namespace cubewarp {
namespace {

// The largest `size(element)` along a curve, for any size that is a norm. A cubic curve can overshoot its keys by 4/27
// of each tangent times the segment's duration.
template <class Size>
double largest_along(const Curve& curve, Size size) {
    const bool cubic = curve.interpolation() == Interpolation::cubic;
    double largest = size(cubic ? 1 : 0);
    for (std::size_t key = 1; key < curve.key_count(); ++key) {
        if (!cubic) {
            largest = std::max(largest, size(key));
            continue;
        }
        const double duration = std::abs(curve.time(key) - curve.time(key - 1));
        const double overshoot = 4.0 / 27 * (size(3 * key - 1) + size(3 * key)) * duration;
        largest = std::max(largest, std::max(size(3 * key - 2), size(3 * key + 1)) + overshoot);
    }
    return largest;
}

template <class Visit>
void for_each_curve(const Scene& scene, Path path, Visit visit) {
    for (const Clip& clip : scene.clips) {
        for (const std::vector<Channel>* list : {&clip.channels, &clip.weight_pointers}) {
            for (const Channel& channel : *list) {
                if (channel.path != path || channel.node == none || !scene.playable(clip, channel)) continue;
                const Sampler& sampler = clip.samplers[channel.sampler];
                visit(channel, scene.curve(sampler), scene.accessors[sampler.output]);
            }
        }
    }
}

std::vector<double> largest_norms(const Scene& scene, Path path, double (*norm)(const Vec3&)) {
    std::vector<double> norms;
    norms.reserve(scene.nodes.size());
    for (const Node& node : scene.nodes) norms.push_back(norm(path == Path::scale ? node.scale : node.translation));
    for_each_curve(scene, path, [&](const Channel& channel, const Curve& curve, const Accessor& values) {
        const auto size = [&](std::size_t element) { return norm(to_vec3(values.element<3>(element))); };
        norms[channel.node] = std::max(norms[channel.node], largest_along(curve, size));
    });
    return norms;
}

void add_at_rest(const Scene& scene, std::span<const Affine> world, std::size_t index, const Primitive& primitive,
                 Box& box) {
    const Node& node = scene.nodes[index];
    const bool readable = scene.has(primitive.position, 3) && primitive.compressed_by.empty();
    std::vector<Affine> matrices{world[index]};
    SkinWeights weights;
    if (node.skin != none && !primitive.joints.empty() && !scene.skins[node.skin].joints.empty()) {
        matrices = skin_matrices(scene.skins[node.skin], [&](std::size_t joint) { return world[joint]; });
        if (readable)
            weights = SkinWeights(scene, primitive, matrices.size(), scene.accessors[primitive.position].count);
    }
    const auto add = [&](const Vec3& point) {
        if (std::isfinite(dot(point, point))) box.add(point);
    };
    if (!readable || node.instanced()) {
        const std::array<Vec3, 8> corners = bounding_corners(scene, index, primitive);
        for (std::size_t i = 0; i < std::max<std::size_t>(1, instance_count(scene, node)); ++i) {
            const Affine transform = matrices.front() * instance_at(scene, node, i).transform();
            for (const Vec3& corner : corners) add(transform * corner);
        }
        return;
    }
    const Accessor& positions = scene.accessors[primitive.position];
    std::vector<JointShare> shares;
    for (std::size_t vertex = 0; vertex < positions.count; ++vertex) {
        weights.read_normalised(vertex, shares);
        add((shares.empty() ? matrices.front() : blend_matrices(matrices, shares)) *
            to_vec3(positions.element<3>(vertex)));
    }
}

}  // namespace

std::vector<Vec3> outermost(std::span<const Vec3> points) {
    constexpr std::array<Vec3, 7> directions{
        {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}, {1, 1, 1}, {1, 1, -1}, {1, -1, 1}, {-1, 1, 1}}};
    std::vector<Vec3> found;
    if (points.empty()) return found;
    for (const Vec3& direction : directions) {
        const auto [low, high] =
            std::ranges::minmax(points, {}, [&](const Vec3& point) { return dot(point, direction); });
        for (const Vec3& point : {low, high}) {
            if (std::ranges::count(found, point) == 0) found.push_back(point);
        }
    }
    return found;
}

std::vector<double> target_reaches(const Scene& scene, const Primitive& primitive) {
    std::vector<double> reaches;
    for (const std::size_t target : primitive.target_positions) {
        double& reach = reaches.emplace_back();
        if (!scene.has(target, 3)) continue;
        for (const Float3& offset : scene.accessors[target].read<Float3>())
            reach = std::max(reach, dot(offset, offset));
        reach = std::sqrt(reach);
    }
    return reaches;
}

double largest_morph(const Scene& scene, std::size_t node, std::span<const double> reaches) {
    if (reaches.empty()) return 0;
    const auto weighted = [&](std::size_t count, auto weight) {
        double sum = 0;
        for (std::size_t i = 0; i < std::min(count, reaches.size()); ++i) sum += std::abs(weight(i)) * reaches[i];
        return sum;
    };
    const std::vector<double>& at_rest = scene.nodes[node].weights;
    double reach = weighted(at_rest.size(), [&](std::size_t i) { return at_rest[i]; });
    std::vector<double> single_weights(reaches.size());  // The largest that a pointer makes each one.
    for_each_curve(scene, Path::weights, [&](const Channel& channel, const Curve& curve, const Accessor& values) {
        if (channel.node != node) return;
        if (channel.weight < single_weights.size()) {
            const auto size = [&](std::size_t element) -> double { return std::abs(values.element<1>(element)[0]); };
            single_weights[channel.weight] = std::max(single_weights[channel.weight], largest_along(curve, size));
            return;
        }
        const std::size_t count = curve.weight_count();
        const auto size = [&](std::size_t element) {
            return weighted(count, [&](std::size_t i) { return values.element<1>(element * count + i)[0]; });
        };
        reach = std::max(reach, largest_along(curve, size));
    });
    return reach + weighted(single_weights.size(), [&](std::size_t i) { return single_weights[i]; });
}

std::array<Vec3, 8> bounding_corners(const Scene& scene, std::size_t node, const Primitive& primitive) {
    Box box;
    if (scene.has(primitive.position, 3) && primitive.compressed_by.empty()) {
        const Accessor& positions = scene.accessors[primitive.position];
        for (std::size_t i = 0; i < positions.count; ++i) box.add(to_vec3(positions.element<3>(i)));
    } else {
        for (const Vec3& corner : primitive.stated_bounds) box.add(corner);
    }
    box.grow(largest_morph(scene, node, target_reaches(scene, primitive)));
    return box.corners();
}

std::array<Vec3, 8> bounding_corners(const Scene& scene, std::size_t node) {
    Box box;
    for (const Primitive& primitive : scene.meshes[scene.nodes[node].mesh].primitives) {
        for (const Vec3& corner : bounding_corners(scene, node, primitive)) box.add(corner);
    }
    return box.corners();
}

std::vector<double> largest_offsets(const Scene& scene) {
    return largest_norms(scene, Path::translation, length);
}

std::vector<double> largest_factors(const Scene& scene) {
    return largest_norms(scene, Path::scale, [](const Vec3& v) {
        return std::max({std::abs(v[0]), std::abs(v[1]), std::abs(v[2])});
    });
}

std::vector<double> largest_scales(const Scene& scene) {
    return fold_down(scene, largest_factors(scene), std::multiplies());
}

double model_diagonal(const Scene& scene) {
    const std::vector<Affine>& world = scene.rest_world;
    Box box;
    for (std::size_t node = 0; node < scene.nodes.size(); ++node) {
        if (scene.nodes[node].mesh == none) continue;
        for (const Primitive& primitive : scene.meshes[scene.nodes[node].mesh].primitives)
            add_at_rest(scene, world, node, primitive, box);
    }
    if (box.empty()) {
        for (const Affine& transform : world) box.add(transform.origin());
    }
    return box.empty() ? 0 : box.diagonal();
}

std::vector<double> part_diagonals(const Scene& scene) {
    const std::size_t count = scene.nodes.size();
    std::vector<bool> moves(count);
    for (const Clip& clip : scene.clips) {
        for (const Channel& channel : scene.posing_channels(clip)) moves[channel.node] = true;
    }
    moves = with_descendants(scene, std::move(moves));

    NodeGroups parts(count);
    for (const Skin& skin : scene.skins) {
        for (const std::size_t joint : skin.joints) parts.join(joint, skin.joints.front());
    }
    for (std::size_t index = 0; index < count; ++index) {
        const Node& node = scene.nodes[index];
        if (node.parent != none && moves[node.parent]) parts.join(index, node.parent);
        if (node.skin != none && !scene.skins[node.skin].joints.empty())
            parts.join(index, scene.skins[node.skin].joints.front());
    }
    std::vector<bool> part_moves(count);
    for (std::size_t node = 0; node < count; ++node) {
        if (moves[node]) part_moves[parts.leader_of(node)] = true;
    }

    std::vector<Box> vertices(count);
    std::vector<Box> origins(count);
    for (std::size_t node = 0; node < count; ++node) {
        const std::size_t part = parts.leader_of(node);
        if (!part_moves[part]) continue;
        origins[part].add(scene.rest_world[node].origin());
        if (scene.nodes[node].mesh == none) continue;
        for (const Primitive& primitive : scene.meshes[scene.nodes[node].mesh].primitives)
            add_at_rest(scene, scene.rest_world, node, primitive, vertices[part]);
    }
    std::optional<double> whole;
    std::vector<double> diagonals(count);
    for (std::size_t node = 0; node < count; ++node) {
        const std::size_t part = parts.leader_of(node);
        if (!part_moves[part]) continue;
        diagonals[node] = vertices[part].empty() ? origins[part].diagonal() : vertices[part].diagonal();
        if (diagonals[node] > 0) continue;
        if (!whole) whole = model_diagonal(scene);
        // With no size at all to go by, one scene unit stands in.
        diagonals[node] = *whole > 0 ? *whole : 1;
    }
    return diagonals;
}

double smallest_part_diagonal(const Scene& scene, std::span<const Clip> clips) {
    const std::vector<double> diagonals = part_diagonals(scene);
    double smallest = HUGE_VAL;
    for (const Clip& clip : clips) {
        for (const Channel& channel : scene.posing_channels(clip))
            smallest = std::min(smallest, diagonals[channel.node]);
    }
    return smallest < HUGE_VAL ? smallest : 1;
}

}  // namespace cubewarp
