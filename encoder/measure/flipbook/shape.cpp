#include "encoder/measure/flipbook/shape.hpp"

#include <algorithm>
#include <cmath>

namespace cubewarp::flipbook {
namespace {

// Deltas for an attribute that the primitive lacks are ignored.
Morphed morphed_attribute(std::size_t base, const std::vector<std::size_t>& targets) {
    return {base, base == none ? std::vector(targets.size(), none) : targets};
}

std::vector<Float3> read_blended(const Scene& scene, std::span<const Morphed> primitives,
                                 std::span<const std::size_t> first_vertex, const Blend& blend) {
    std::vector<Float3> points(first_vertex.back());
    for (std::size_t i = 0; i < primitives.size(); ++i) {
        const auto add = [&](std::size_t accessor, float weight) {
            if (accessor == none) return;
            Float3* sum = points.data() + first_vertex[i];
            for (const Float3& term : scene.accessors[accessor].read<Float3>()) {
                for (std::size_t k = 0; k < 3; ++k) (*sum)[k] += weight * term[k];
                if (!std::isfinite((*sum)[0] + (*sum)[1] + (*sum)[2]))
                    throw Error(pointer_to("accessors", accessor), "holds a value that is not finite");
                ++sum;
            }
        };
        add(primitives[i].base, 1);
        for (const Share& share : blend) {
            if (share.target < primitives[i].targets.size())
                add(primitives[i].targets[share.target], static_cast<float>(share.weight));
        }
    }
    return points;
}

}  // namespace

Blend blend_of(std::span<const double> weights) {
    Blend blend;
    for (std::size_t target = 0; target < weights.size(); ++target) {
        if (weights[target] != 0) blend.push_back({target, weights[target]});
    }
    return blend;
}

Shape::Shape(const Scene& scene, std::size_t mesh) : first_vertex{0} {
    for (const Primitive& primitive : scene.meshes[mesh].primitives) {
        positions.push_back(morphed_attribute(primitive.position, primitive.target_positions));
        normals.push_back(morphed_attribute(primitive.normal, primitive.target_normals));
        const std::size_t base = positions.back().base;
        first_vertex.push_back(vertex_count() + (base == none ? 0 : scene.accessors[base].count));
    }
}

bool Shape::morphs_normals() const {
    return std::ranges::any_of(normals, [](const Morphed& morphed) {
        return std::ranges::any_of(morphed.targets, [](std::size_t accessor) { return accessor != none; });
    });
}

bool Shape::readable(const Scene& scene) const {
    for (std::size_t i = 0; i < positions.size(); ++i) {
        const auto fits = [&](std::size_t accessor) {
            return accessor == none ||
                   (scene.has(accessor, 3) && scene.accessors[accessor].count == first_vertex[i + 1] - first_vertex[i]);
        };
        for (const Morphed* morphed : {&positions[i], &normals[i]}) {
            if (!fits(morphed->base) || !std::ranges::all_of(morphed->targets, fits)) return false;
        }
    }
    return vertex_count() > 0;
}

std::vector<Float3> Shape::read_positions(const Scene& scene, const Blend& blend) const {
    return read_blended(scene, positions, first_vertex, blend);
}

std::vector<Float3> Shape::read_normals(const Scene& scene, const Blend& blend) const {
    return read_blended(scene, normals, first_vertex, blend);
}

}  // namespace cubewarp::flipbook
