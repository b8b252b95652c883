#include "encoder/measure/mesh/mesh_levers.hpp"

#include <mutex>
#include <set>

#include "decoder/scene/hierarchy.hpp"
#include "decoder/scene/instances.hpp"
#include "decoder/scene/poser.hpp"
#include "encoder/measure/extent.hpp"
#include "encoder/measure/reach.hpp"
#include "encoder/measure/sample_times.hpp"

namespace cubewarp {
namespace {

// Sample times are a few degrees apart, and a gap can widen by this factor between them.
constexpr double between_samples = 1.01;

// No vector grows by more than this. It is exact for a turn and a scale, in either order if the scale is even.
double largest_stretch(const Affine& transform) {
    double square = 0;
    for (std::size_t i = 0; i < 3; ++i) {
        double sum = 0;
        for (std::size_t k = 0; k < 3; ++k) sum += std::abs(dot(transform.column(i), transform.column(k)));
        square = std::max(square, sum);
    }
    return std::sqrt(square);
}

std::size_t heaviest_joint(std::span<const JointShare> shares) {
    return std::ranges::max_element(shares, {}, &JointShare::weight)->joint;
}

// A joint's share of the weights that an engine reads.
double share_of_joint(std::span<const JointShare> shares, std::size_t joint, bool first_set_only) {
    double own = 0;
    double total = 0;
    for (const JointShare& share : shares) {
        if (first_set_only && !share.in_first_set) continue;
        total += std::abs(share.weight);
        if (share.joint == joint) own += share.weight;
    }
    return total > 0 ? own / total : 0;
}

}  // namespace

std::vector<bool> moving_meshes(const Scene& scene) {
    std::vector<bool> moves = with_descendants(scene, scene.animated_nodes());
    for (const Clip& clip : scene.clips) {
        for (const Channel& channel : scene.posing_channels(clip)) moves[channel.node] = true;
    }
    std::vector<bool> skin_moves;
    for (const Skin& skin : scene.skins)
        skin_moves.push_back(std::ranges::any_of(skin.joints, [&](std::size_t joint) { return moves[joint]; }));
    for (std::size_t node = 0; node < moves.size(); ++node) {
        if (scene.nodes[node].skin != none && skin_moves[scene.nodes[node].skin]) moves[node] = true;
    }
    return moves;
}

std::vector<double> mesh_levers(const Scene& scene) {
    const std::vector<double> scales = largest_scales(scene);
    std::vector<double> skin_levers;
    for (const Skin& skin : scene.skins) {
        double& lever = skin_levers.emplace_back();
        for (std::size_t k = 0; k < skin.joints.size(); ++k)
            lever = std::max(lever, scales[skin.joints[k]] * largest_stretch(skin.inverse_binds[k]));
    }

    std::vector<double> levers(scene.nodes.size());
    for (std::size_t index = 0; index < levers.size(); ++index) {
        const Node& node = scene.nodes[index];
        if (node.mesh == none) continue;
        for (const Primitive& primitive : scene.meshes[node.mesh].primitives)
            levers[index] = std::max(
                levers[index], node.skin != none && !primitive.joints.empty() ? skin_levers[node.skin] : scales[index]);
        double widest = 0;
        for (std::size_t i = 0, count = instance_count(scene, node); i < count; ++i) {
            for (const double factor : instance_at(scene, node, i).scale) widest = std::max(widest, std::abs(factor));
        }
        if (widest > 0) levers[index] *= widest;
        // A game may scale up what the file hides, so that gives no licence.
        if (!(levers[index] > 0)) levers[index] = 1;
    }
    return levers;
}

double morphed_length(const Scene& scene, std::size_t node, std::span<const double> lengths) {
    if (lengths.empty()) return 0;
    double at_rest = 0;
    const std::vector<double>& weights = scene.nodes[node].weights;
    for (std::size_t i = 0; i < std::min(weights.size(), lengths.size()); ++i)
        at_rest += std::abs(weights[i]) * lengths[i];
    return std::max(largest_morph(scene, node, lengths), at_rest + *std::ranges::max_element(lengths));
}

SkinSpread::SkinSpread(const Scene& source, const Scene& played, const Workers& workers)
    : by_skin_(source.skins.size()) {
    std::set<std::vector<std::size_t>> seen;
    for (std::size_t node = 0; node < source.nodes.size(); ++node) {
        const Node& owner = source.nodes[node];
        if (owner.mesh == none || owner.skin == none) continue;
        for (const Primitive& primitive : source.meshes[owner.mesh].primitives) {
            std::vector<std::size_t> key{owner.skin, primitive.position,
                                         primitive.target_positions.empty() ? none : node};
            key.insert(key.end(), primitive.joints.begin(), primitive.joints.end());
            key.insert(key.end(), primitive.weights.begin(), primitive.weights.end());
            if (source.has(primitive.position, 3) && seen.insert(key).second) add_vertices(source, node, primitive);
        }
    }
    if (std::ranges::any_of(by_skin_, [](const Pairs& pairs) { return !pairs.empty(); })) widen(played, workers);
}

void SkinSpread::add_vertices(const Scene& source, std::size_t node, const Primitive& primitive) {
    const std::size_t skin = source.nodes[node].skin;
    const Accessor& positions = source.accessors[primitive.position];
    const SkinWeights weights(source, primitive, source.skins[skin].joints.size(), positions.count);
    const double morphed = morphed_length(source, node, target_reaches(source, primitive));
    std::vector<JointShare> shares;
    for (std::size_t vertex = 0; vertex < positions.count; ++vertex) {
        weights.read(vertex, shares);
        if (shares.size() < 2) continue;
        const Vec3 point = to_vec3(positions.element<3>(vertex));
        const std::size_t heaviest = heaviest_joint(shares);
        for (const JointShare& share : shares) {
            if (share.joint == heaviest) continue;
            Box& box = by_skin_[skin][{heaviest, share.joint}].vertices;
            for (const double margin : {-morphed, morphed})
                box.add({point[0] + margin, point[1] + margin, point[2] + margin});
        }
    }
}

void SkinSpread::widen(const Scene& played, const Workers& workers) {
    struct JointGap {
        std::size_t first, second;  // Nodes.
        const Affine *first_bind, *second_bind;
        Pair* pair;
        std::array<Vec3, 8> corners;

        double gap_squared(const Affine& first_world, const Affine& second_world) const {
            const Affine difference = first_world * *first_bind - second_world * *second_bind;
            double widest = 0;
            for (const Vec3& corner : corners) widest = std::max(widest, dot(difference * corner, difference * corner));
            return widest;
        }
    };
    std::vector<JointGap> probes;
    for (std::size_t index = 0; index < by_skin_.size(); ++index) {
        const Skin& skin = played.skins[index];
        for (auto& [joints, pair] : by_skin_[index]) {
            const auto [a, b] = joints;
            const JointGap& probe =
                probes.emplace_back(JointGap{skin.joints[a], skin.joints[b], &skin.inverse_binds[a],
                                             &skin.inverse_binds[b], &pair, pair.vertices.corners()});
            pair.gap = std::sqrt(probe.gap_squared(played.rest_world[probe.first], played.rest_world[probe.second]));
        }
    }

    // A maximum is the same in whatever order the threads arrive.
    std::mutex merging;
    workers.run("posing skins", played.clips.size(), [&](std::size_t index) {
        const Clip& clip = played.clips[index];
        std::vector<Poser> posers{Poser(played, clip)};
        std::vector<std::pair<const JointGap*, double>> moved;
        for (const JointGap& probe : probes) {
            if (posers[0].moves(probe.first) || posers[0].moves(probe.second)) moved.emplace_back(&probe, 0);
        }
        if (moved.empty()) return;
        if (shortens_reach(played, clip))
            posers.emplace_back(played, clip, std::span<const Accessor* const>(),
                                Poser::Channels::rotations_and_weights);
        const SampleTimes times(played, clip);
        for (std::size_t key = 0; key < times.key_count(); key += SampleTimes::stretch_keys) {
            for (const SampleTime& time : times.stretch(key)) {
                for (Poser& poser : posers) {
                    poser.pose(time.seconds);
                    for (auto& [probe, widest] : moved)
                        widest =
                            std::max(widest, probe->gap_squared(poser.world(probe->first), poser.world(probe->second)));
                }
            }
        }
        const std::lock_guard lock(merging);
        for (const auto& [probe, widest] : moved)
            probe->pair->gap = std::max(probe->pair->gap, between_samples * std::sqrt(widest));
    });
}

double SkinSpread::distance(std::size_t skin, std::span<const JointShare> before,
                            std::span<const JointShare> after) const {
    const auto has = [](std::span<const JointShare> shares, std::size_t joint) {
        return std::ranges::count(shares, joint, &JointShare::joint) > 0;
    };
    if (before.empty() != after.empty()) return HUGE_VAL;
    if (!std::ranges::all_of(after, [&](const JointShare& share) { return has(before, share.joint); })) return HUGE_VAL;
    if (before.size() < 2) return 0;

    const std::size_t heaviest = heaviest_joint(before);
    std::array<double, 2> sums{};
    for (std::size_t i = 0; i < before.size(); ++i) {
        const std::size_t joint = before[i].joint;
        if (joint == heaviest || has(before.first(i), joint)) continue;
        const double gap = by_skin_[skin].at({heaviest, joint}).gap;
        for (const bool first_set_only : {false, true})
            sums[first_set_only ? 1 : 0] += gap * std::abs(share_of_joint(after, joint, first_set_only) -
                                                           share_of_joint(before, joint, first_set_only));
    }
    return std::max(sums[0], sums[1]);
}

}  // namespace cubewarp
