#include "encoder/measure/mesh/mesh_slack.hpp"

#include "decoder/pairing/pair_vertices.hpp"
#include "encoder/measure/mesh/mesh_levers.hpp"

namespace cubewarp {
namespace {

// In the mesh's own units.
struct LocalErrors {
    ErrorStats positions;
    std::vector<double> targets;
};

ErrorStats largest_move(const Scene& source, std::size_t before, const Scene& result, std::size_t after,
                        const VertexMap& map) {
    ErrorStats stats;
    if (!source.has(before, 3) || !result.has(after, 3)) return stats;
    for (const auto [from, to] : map) {
        const Float3 a = source.accessors[before].element<3>(from);
        const Float3 b = result.accessors[after].element<3>(to);
        // What is not finite stays bit for bit.
        const bool is_same =
            std::bit_cast<std::array<std::uint32_t, 3>>(a) == std::bit_cast<std::array<std::uint32_t, 3>>(b);
        if (stats.add(is_same ? 0 : length(minus(to_vec3(a), to_vec3(b))))) stats.worst.element = from;
    }
    return stats;
}

ErrorStats magnified(ErrorStats stats, double factor, std::size_t node) {
    stats.largest *= factor;
    stats.sum *= factor;
    stats.worst.node = node;
    return stats;
}

std::vector<LocalErrors> find_local_errors(const Scene& source, const Scene& result, const VertexMaps& maps,
                                           const Workers& workers) {
    std::vector<const VertexMaps::value_type*> entries;
    for (const auto& entry : maps) entries.push_back(&entry);
    std::vector<LocalErrors> by_entry(entries.size());
    workers.run("measuring", entries.size(), [&](std::size_t i) {
        const auto& [id, map] = *entries[i];
        const Primitive& before = source.meshes[id.mesh].primitives[id.primitive];
        const Primitive& after = result.meshes[id.mesh].primitives[id.primitive];
        by_entry[i].positions = largest_move(source, before.position, result, after.position, *map);
        by_entry[i].positions.worst.mesh = id.mesh;
        for (std::size_t k = 0; k < before.target_positions.size(); ++k)
            by_entry[i].targets.push_back(
                largest_move(source, before.target_positions[k], result, after.target_positions[k], *map).largest);
    });

    std::vector<LocalErrors> by_mesh(source.meshes.size());
    for (std::size_t i = 0; i < entries.size(); ++i) {
        LocalErrors& all = by_mesh[entries[i]->first.mesh];
        all.positions.merge(by_entry[i].positions);
        all.targets.resize(std::max(all.targets.size(), by_entry[i].targets.size()));
        for (std::size_t k = 0; k < by_entry[i].targets.size(); ++k)
            all.targets[k] = std::max(all.targets[k], by_entry[i].targets[k]);
    }
    return by_mesh;
}

std::vector<float> weight_slack(const Scene& source, const Scene& result, std::size_t skin, PrimitiveId id,
                                const VertexMap& map, const SkinSpread& spread) {
    const auto weights_in = [&](const Scene& scene) {
        const Primitive& primitive = scene.meshes[id.mesh].primitives[id.primitive];
        return SkinWeights(scene, primitive, source.skins[skin].joints.size(),
                           scene.accessors[primitive.position].count);
    };
    const SkinWeights before = weights_in(source);
    const SkinWeights after = weights_in(result);
    std::vector<float> slack(map.empty() ? 0 : map.back().source + 1);
    std::vector<JointShare> from;
    std::vector<JointShare> to;
    for (const VertexPair& pair : map) {
        before.read(pair.source, from);
        after.read(pair.result, to);
        const auto is_same = [](const JointShare& a, const JointShare& b) {
            return a.joint == b.joint && a.in_first_set == b.in_first_set &&
                   !(a.weight < b.weight || a.weight > b.weight);
        };
        if (!std::ranges::equal(from, to, is_same))
            slack[pair.source] = static_cast<float>(spread.distance(skin, from, to));
    }
    return slack;
}

}  // namespace

double mesh_diagonal(const Scene& scene, std::size_t mesh) {
    return size_of_mesh(scene, mesh);
}

MeshSlack find_mesh_slack(const Scene& source, const Scene& result, const VertexMaps& maps, const Workers& workers) {
    MeshSlack slack;
    if (maps.empty()) return slack;
    const std::vector<LocalErrors> local = find_local_errors(source, result, maps, workers);
    for (std::size_t mesh = 0; mesh < local.size(); ++mesh) {
        const ErrorStats& own = local[mesh].positions;
        slack.position_shares.merge(own.largest > 0 ? magnified(own, 100 / mesh_diagonal(source, mesh), none) : own);
    }

    const std::vector<double> levers = mesh_levers(result);
    const SkinSpread spread(source, result, workers);
    slack.of_nodes.resize(source.nodes.size());
    for (std::size_t index = 0; index < source.nodes.size(); ++index) {
        const Node& node = source.nodes[index];
        if (node.mesh == none || local[node.mesh].positions.count == 0) continue;
        const LocalErrors& own = local[node.mesh];
        slack.positions.merge(magnified(own.positions, levers[index], index));
        slack.of_nodes[index] = levers[index] * (own.positions.largest + morphed_length(result, index, own.targets));

        double for_weights = 0;
        Place worst{.node = index, .mesh = node.mesh, .element = own.positions.worst.element};
        for (auto entry = maps.lower_bound({node.mesh, 0});
             node.skin != none && entry != maps.end() && entry->first.mesh == node.mesh; ++entry) {
            const auto [known, is_new] = slack.of_weights.try_emplace({node.skin, entry->first});
            std::vector<float>& by_vertex = known->second;
            if (is_new) by_vertex = weight_slack(source, result, node.skin, entry->first, *entry->second, spread);
            const auto largest = std::ranges::max_element(by_vertex);
            if (largest == by_vertex.end() || *largest <= for_weights) continue;
            for_weights = *largest;
            worst.element = static_cast<std::size_t>(largest - by_vertex.begin());
        }
        if (slack.all.add(slack.of_nodes[index] + for_weights)) slack.all.worst = worst;
    }
    return slack;
}

}  // namespace cubewarp
