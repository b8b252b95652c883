// Halving the error of any coded number costs a bit. So the fewest bits in all come from giving each kind of number a
// share of the tolerance in proportion to how many there are.
#include "encoder/kinds/meshes/allowance.hpp"

#include "encoder/kinds/meshes/pieces.hpp"
#include "encoder/measure/mesh/mesh_levers.hpp"
#include "encoder/measure/mesh/mesh_slack.hpp"

namespace cubewarp {
namespace {

// For the last digits of the sums that check it.
constexpr double usable_share = 0.998;

// The numbers that a vertex's position and a moving key come to, once twins, mirror images and good guesses are
// allowed for. Half or twice as many change a file by about 1%.
constexpr double numbers_per_vertex = 1;
constexpr double numbers_per_key = 2;

// Clips that are blended, or added later, need some of the tolerance however few their keys are.
constexpr double most_for_moving_mesh = 0.7;

// Morph targets have as many numbers as positions do, but most are zero.
constexpr double offsets_share = 0.4;

// Weights stray at shoulders and hips, and clips at hands and feet. So weights take this share of what positions leave,
// and cost the clips far less than that.
constexpr double weights_share = 0.4;

// A percentage of a mesh is coarse for a heap of small pieces, whose many outlines all show it. So it is of no more
// than this many times their size, as long as that takes no more than one further bit for each coordinate.
constexpr double piece_factor = 5;
constexpr double finest_for_pieces = 0.5;

// The share of a scene's vertices that may be held closer than their own meshes ask. Ten more bits for each of their
// coordinates add about 2% to its meshes.
constexpr double few_vertices = 0.02;

// A track whose keys all lie this near its first, as a share of their size, will be a constant.
constexpr double still_range = 1e-3;

std::size_t count_moving_keys(const Scene& scene) {
    std::size_t keys = 0;
    for (const Clip& clip : scene.clips) {
        for (const Channel& channel : scene.posing_channels(clip)) {
            const Accessor& output = scene.accessors[clip.samplers[channel.sampler].output];
            const std::vector<float> values = output.read<float>();
            float size = 0;
            float range = 0;
            for (std::size_t i = 0; i < values.size(); ++i) {
                size = std::max(size, std::abs(values[i]));
                range = std::max(range, std::abs(values[i] - values[i % output.width]));
            }
            if (range > still_range * size) keys += scene.accessors[clip.samplers[channel.sampler].input].count;
        }
    }
    return keys;
}

// The ground and the walls are huge, but have few vertices, and small things stand on them. So the coarsest few
// vertices of a scene are held as close as the next.
void steady_the_ground(std::span<const Geometry> geometries, std::span<const double> mesh_scales,
                       std::span<Allowance> allowances) {
    std::vector<double> scales(geometries.size());
    std::vector<std::pair<double, std::size_t>> coarsest_first;  // A distance in scene units, and a count of vertices.
    double to_pass = 0;
    for (std::size_t i = 0; i < geometries.size(); ++i) {
        geometries[i].for_each_primitive(
            [&](PrimitiveId id) { scales[i] = std::max(scales[i], mesh_scales[id.mesh]); });
        if (scales[i] == 0 || allowances[i].position == 0) continue;
        coarsest_first.emplace_back(allowances[i].position * scales[i], geometries[i].vertices.size());
        to_pass += few_vertices * static_cast<double>(geometries[i].vertices.size());
    }
    std::ranges::sort(coarsest_first, std::greater());
    for (const auto& [distance, count] : coarsest_first) {
        to_pass -= static_cast<double>(count);
        if (to_pass >= 0) continue;
        for (std::size_t i = 0; i < geometries.size(); ++i) {
            if (scales[i] > 0) allowances[i].position = std::min(allowances[i].position, distance / scales[i]);
        }
        return;
    }
}

}  // namespace

std::vector<Allowance> share_tolerance(const Scene& scene, std::span<const Geometry> geometries, const MeshGoal& goal) {
    const std::vector<bool> moves = moving_meshes(scene);
    std::vector<bool> mesh_moves(scene.meshes.size());
    for (std::size_t node = 0; node < moves.size(); ++node) {
        if (moves[node] && scene.nodes[node].mesh != none) mesh_moves[scene.nodes[node].mesh] = true;
    }
    double vertex_numbers = 1;
    for (const Geometry& geometry : geometries) {
        if (mesh_moves[geometry.faces.front().primitives.front().mesh])
            vertex_numbers += numbers_per_vertex * static_cast<double>(geometry.vertices.size());
    }
    const double moving_share =
        std::min(most_for_moving_mesh,
                 vertex_numbers / (vertex_numbers + numbers_per_key * static_cast<double>(count_moving_keys(scene))));

    std::vector<Allowance> by_mesh(scene.meshes.size());
    std::vector<double> diagonals;
    for (std::size_t mesh = 0; mesh < by_mesh.size(); ++mesh) diagonals.push_back(mesh_diagonal(scene, mesh));
    const std::vector<double> levers = mesh_levers(scene);
    std::vector<double> mesh_scales(scene.meshes.size());
    for (std::size_t index = 0; index < scene.nodes.size(); ++index) {
        const Node& node = scene.nodes[index];
        if (node.mesh == none) continue;
        mesh_scales[node.mesh] = std::max(mesh_scales[node.mesh], levers[index]);
        std::size_t targets = 0;
        for (const Primitive& primitive : scene.meshes[node.mesh].primitives)
            targets = std::max(targets, primitive.target_positions.size());

        // All in scene units. A skin that no clip of this file moves still keeps some for those of another.
        const double tolerance = usable_share * goal.tolerances[index];
        const double for_mesh = tolerance * (moves[index]        ? moving_share
                                             : node.skin != none ? most_for_moving_mesh
                                                                 : 1);
        const double position = std::min(for_mesh * (targets > 0 ? 1 - offsets_share : 1),
                                         usable_share * goal.position.for_size(diagonals[node.mesh] * levers[index]));
        // A target with errors far over those of the positions would ripple a smooth face.
        const double morphed = morphed_length(scene, index, std::vector<double>(targets, 1));
        const double offset = targets > 0 ? std::min((for_mesh - position) / morphed, position) : 0;

        Allowance& allowance = by_mesh[node.mesh];
        allowance.position = std::min(allowance.position, position / levers[index]);
        allowance.offset = std::min(allowance.offset, offset / levers[index]);
        if (node.skin == none) continue;
        double& weights = allowance.weights.try_emplace(node.skin, HUGE_VAL).first->second;
        weights = std::min(weights, weights_share * (tolerance - position - offset * morphed));
    }

    std::vector<Allowance> allowances(geometries.size());
    for (std::size_t i = 0; i < geometries.size(); ++i) {
        const double piece = goal.position.percent < unlimited ? mean_piece_diagonal(scene, geometries[i]) : HUGE_VAL;
        geometries[i].for_each_primitive([&](PrimitiveId id) {
            Allowance own = by_mesh[id.mesh];
            // A mesh that no node shows may be placed by a program, as it is.
            if (own.position == HUGE_VAL)
                own.position = own.offset = usable_share *
                                            std::min(goal.position.for_size(diagonals[id.mesh]),
                                                     goal.unplaced_tolerance.for_size(diagonals[id.mesh])) /
                                            2;
            if (piece < HUGE_VAL) {
                const double size = std::max(piece_factor * piece, finest_for_pieces * diagonals[id.mesh]);
                own.position = std::min(own.position, goal.position.for_size(size));
            }
            allowances[i].position = std::min(allowances[i].position, own.position);
            allowances[i].offset = std::min(allowances[i].offset, own.offset);
            for (const auto& [skin, distance] : own.weights) {
                double& weights = allowances[i].weights.try_emplace(skin, HUGE_VAL).first->second;
                weights = std::min(weights, distance);
            }
        });
        if (geometries[i].is_flipbook) allowances[i].position = 0;
    }
    if (goal.position.percent < unlimited) steady_the_ground(geometries, mesh_scales, allowances);
    return allowances;
}

}  // namespace cubewarp
