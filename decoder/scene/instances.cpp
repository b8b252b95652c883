// A node's three attributes may be missing, of the wrong type, or of different lengths. The longest sets the count.
#include "decoder/scene/instances.hpp"

#include <algorithm>

namespace cubewarp {
namespace {

std::size_t count_of(const Scene& scene, std::size_t accessor, std::size_t width) {
    return scene.has(accessor, width) ? scene.accessors[accessor].count : 0;
}

}  // namespace

std::size_t instance_count(const Scene& scene, const Node& node) {
    return std::max({count_of(scene, node.instance_translation, 3), count_of(scene, node.instance_rotation, 4),
                     count_of(scene, node.instance_scale, 3)});
}

Instance instance_at(const Scene& scene, const Node& node, std::size_t index) {
    Instance instance;
    if (index < count_of(scene, node.instance_translation, 3))
        instance.translation = to_vec3(scene.accessors[node.instance_translation].element<3>(index));
    if (index < count_of(scene, node.instance_rotation, 4))
        instance.rotation = widen(scene.accessors[node.instance_rotation].element<4>(index));
    if (index < count_of(scene, node.instance_scale, 3))
        instance.scale = to_vec3(scene.accessors[node.instance_scale].element<3>(index));
    return instance;
}

}  // namespace cubewarp
