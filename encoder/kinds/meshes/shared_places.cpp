#include "encoder/kinds/meshes/shared_places.hpp"

#include "decoder/scene/hierarchy.hpp"
#include "encoder/support/equal_items.hpp"

namespace cubewarp {

SharedPlaces::SharedPlaces(const Scene& scene, const Geometries& geometries)
    : of_members(geometries.coded.size() + geometries.passed.size()), leaders(of_members.size()) {
    if (of_members.size() < 2) return;
    using Bits = std::array<std::uint32_t, 3>;
    std::vector<Bits> positions;
    std::vector<std::size_t> starts{0};
    const auto add_member = [&](const std::vector<float>& floats) {
        // Adding zero makes the two zeros one.
        for (std::size_t i = 0; i < floats.size(); i += 3)
            positions.push_back(
                std::bit_cast<Bits>(Float3{floats[i] + 0.0F, floats[i + 1] + 0.0F, floats[i + 2] + 0.0F}));
        starts.push_back(positions.size());
    };
    for (const Geometry& geometry : geometries.coded)
        add_member(geometry.read(scene.accessors[geometry.primitive->position]));
    for (const Primitive* primitive : geometries.passed) {
        const bool is_readable = scene.has(primitive->position, 3) && primitive->compressed_by.empty();
        add_member(is_readable ? scene.accessors[primitive->position].read<float>() : std::vector<float>());
    }

    const std::vector<std::uint32_t> firsts = first_equals(
        positions.size(), [&](std::uint32_t i) { return mix_hash(0, positions[i]); },
        [&](std::uint32_t a, std::uint32_t b) { return positions[a] == positions[b]; });
    std::vector<std::uint32_t> places(positions.size(), meshes::nothing);  // By first vertex.
    NodeGroups groups(of_members.size());
    for (std::size_t member = 0; member < of_members.size(); ++member) {
        for (std::size_t i = starts[member]; i < starts[member + 1]; ++i) {
            if (firsts[i] >= starts[member]) continue;
            if (places[firsts[i]] == meshes::nothing) places[firsts[i]] = static_cast<std::uint32_t>(count++);
            groups.join(member,
                        static_cast<std::size_t>(std::ranges::upper_bound(starts, firsts[i]) - starts.begin()) - 1);
        }
    }
    for (std::size_t member = 0; member < of_members.size(); ++member) {
        leaders[member] = groups.leader_of(member);
        for (std::size_t i = starts[member]; i < starts[member + 1]; ++i) {
            if (places[firsts[i]] != meshes::nothing)
                of_members[member].push_back({static_cast<std::uint32_t>(i - starts[member]), places[firsts[i]]});
        }
    }
}

}  // namespace cubewarp
