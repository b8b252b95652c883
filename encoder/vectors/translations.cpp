#include "encoder/vectors/translations.hpp"

#include <algorithm>
#include <cmath>
#include <map>

#include "encoder/vectors/resettle.hpp"

namespace cubewarp {
namespace {

// Extra precision costs a still track a few bits in all, and a moving one a few at every key.
constexpr double still_weight = 1.0 / 32;

struct VectorTarget {
    VectorCoding coding;
    std::vector<vectors::Key> keys;
    bool is_scale = false;  // For any of its uses.
    std::string obstacle;
    double weight = 0;  // Its claim on the budget of a chain.
};

// A cubic curve can overshoot its keys by 4/27 of each tangent times the segment's duration.
double largest_factor(const Scene& scene, const Sampler& sampler) {
    const Curve curve = scene.curve(sampler);
    const auto magnitude = [&](std::size_t element) -> double {
        const auto [x, y, z] = scene.accessors[sampler.output].element<3>(element);
        return std::max({std::abs(x), std::abs(y), std::abs(z)});
    };
    const bool cubic = sampler.interpolation == Interpolation::cubic;
    double largest = 0;
    double overshoot = 0;
    for (std::size_t key = 0; key < curve.key_count(); ++key) {
        largest = std::max(largest, magnitude(cubic ? 3 * key + 1 : key));
        if (!cubic || key == 0) continue;
        const double tangents = magnitude(3 * key - 1) + magnitude(3 * key);
        overshoot = std::max(overshoot, 4.0 / 27 * tangents * std::abs(curve.time(key) - curve.time(key - 1)));
    }
    return largest + overshoot;
}

double parent_magnification(const Scene& scene, std::span<const double> magnifications, std::size_t node) {
    return scene.nodes[node].parent == none ? 1 : magnifications[scene.nodes[node].parent];
}

void read_vector_keys(const Accessor& accessor, bool cubic, VectorTarget& target) {
    if (cubic && accessor.count % 3 != 0) target.obstacle = "its keys and tangents do not come in threes";
    const std::vector<vectors::Key> elements = accessor.read<vectors::Key>();
    for (std::size_t i = 0; i < elements.size(); ++i) {
        const auto [x, y, z] = elements[i];
        if (!std::isfinite(double{x} + y + z)) target.obstacle = "it has a key that is not finite";
        (cubic && i % 3 != 1 ? target.coding.tangents : target.keys).push_back(elements[i]);
    }
}

std::vector<VectorTarget> find_vector_targets(const Document& document, const Scene& scene) {
    std::vector<VectorTarget> targets;
    std::map<std::pair<std::size_t, bool>, std::size_t> known;
    for (std::size_t index = 0; index < scene.clips.size(); ++index) {
        const Clip& clip = scene.clips[index];
        const auto moves_node = [](const Channel& channel) {
            return channel.node != none && (channel.path == Path::translation || channel.path == Path::scale);
        };
        std::vector<bool> drives_other(clip.samplers.size());
        for (const Channel& channel : clip.channels) {
            if (!moves_node(channel)) drives_other[channel.sampler] = true;
        }
        for (const Channel& channel : clip.channels) {
            if (!moves_node(channel)) continue;
            const Sampler& sampler = clip.samplers[channel.sampler];
            const Accessor& accessor = scene.accessors[sampler.output];
            const bool cubic = sampler.interpolation == Interpolation::cubic;
            std::string obstacle = obstacle_to_resettling(document, accessor, sampler.output);
            if (obstacle.empty() && !scene.playable(clip, channel)) obstacle = "its sampler cannot be played";
            if (drives_other[channel.sampler]) obstacle = "its sampler also drives something else";
            if (!accessor.has_view() && !accessor.is_sparse()) obstacle = "has no bufferView";

            std::size_t slot = targets.size();
            if (obstacle.empty()) slot = known.emplace(std::pair(sampler.output, cubic), slot).first->second;
            if (slot == targets.size()) {
                targets.emplace_back().obstacle = obstacle;
                if (obstacle.empty()) read_vector_keys(accessor, cubic, targets.back());
            }
            targets[slot].coding.uses.push_back({index, channel.sampler, channel.node});
            targets[slot].is_scale |= channel.path == Path::scale;
        }
    }
    return targets;
}

// By node: the greatest sum of weights on any path from a root to a leaf through it.
std::vector<double> chain_weights(const Scene& scene, std::span<const VectorTarget> targets) {
    std::vector<double> chains(scene.nodes.size());
    for (const VectorTarget& target : targets) {
        for (const Use& use : target.coding.uses) chains[use.node] = std::max(chains[use.node], target.weight);
    }
    for (const std::size_t node : scene.parents_first) {
        if (scene.nodes[node].parent != none) chains[node] += chains[scene.nodes[node].parent];
    }
    for (auto node = scene.parents_first.rbegin(); node != scene.parents_first.rend(); ++node) {
        const std::size_t parent = scene.nodes[*node].parent;
        if (parent != none) chains[parent] = std::max(chains[parent], chains[*node]);
    }
    return chains;
}

}  // namespace

std::vector<double> largest_magnifications(const Scene& scene) {
    std::vector<double> factors;
    factors.reserve(scene.nodes.size());
    for (const Node& node : scene.nodes) {
        factors.push_back(std::max({std::abs(node.scale[0]), std::abs(node.scale[1]), std::abs(node.scale[2])}));
    }
    for (const Clip& clip : scene.clips) {
        for (const Channel& channel : clip.channels) {
            if (channel.path != Path::scale || channel.node == none || !scene.playable(clip, channel)) continue;
            factors[channel.node] =
                std::max(factors[channel.node], largest_factor(scene, clip.samplers[channel.sampler]));
        }
    }
    for (const std::size_t node : scene.parents_first) factors[node] *= parent_magnification(scene, factors, node);
    return factors;
}

Translations quantise_translations(const Document& document, const Scene& scene, double distance,
                                   std::optional<double> chain_distance, const Workers& workers) {
    std::vector<VectorTarget> targets = find_vector_targets(document, scene);
    const std::vector<double> magnifications = largest_magnifications(scene);
    const auto fit = [&](VectorTarget& target, auto allowance) {
        double bound = target.is_scale ? 0 : std::numeric_limits<float>::max();
        for (const Use& use : target.coding.uses) {
            // A game may scale up a parent that the file hides, so that gives no licence.
            const double factor = parent_magnification(scene, magnifications, use.node);
            bound = std::min(bound, allowance(use.node) / (factor > 0 ? factor : 1) * (1 - 1e-9));
        }
        if (target.obstacle.empty()) target.coding.track = vectors::fit_track(target.keys, bound);
    };
    const double widest = std::min(distance, chain_distance.value_or(distance));
    workers.run("coding translations", targets.size(), [&](std::size_t i) {
        VectorTarget& target = targets[i];
        fit(target, [&](std::size_t /*node*/) { return chain_distance ? widest * still_weight / 4 : widest; });
        if (target.is_scale || !target.obstacle.empty()) return;
        const auto& spans = target.coding.track.spans;
        target.weight = spans.size() == 1 && repeats(spans.front().kind) ? still_weight : 1;
    });
    if (chain_distance) {
        const std::vector<double> chains = chain_weights(scene, targets);
        workers.run("coding translations", targets.size(), [&](std::size_t i) {
            if (targets[i].weight == 0) return;
            fit(targets[i], [&](std::size_t node) {
                return std::min(distance, *chain_distance * targets[i].weight / chains[node]);
            });
        });
    }

    Translations translations;
    for (VectorTarget& target : targets) {
        const Use& use = target.coding.uses.front();
        if (!target.obstacle.empty()) {
            translations.left_alone.emplace_back(target.obstacle, Place{.clip = use.owner, .node = use.node});
            continue;
        }
        translations.exact = translations.exact && target.coding.track.keys == target.keys;
        translations.codings.push_back(std::move(target.coding));
    }
    return translations;
}

Spread measure_translations(const Scene& source, const Scene& result) {
    const std::vector<double> magnifications = largest_magnifications(source);
    Spread spread;
    for (std::size_t index = 0; index < source.clips.size(); ++index) {
        const Clip& clip = source.clips[index];
        for (const Channel& channel : clip.channels) {
            if (channel.path != Path::translation || channel.node == none || !source.playable(clip, channel)) continue;
            const Curve before = source.curve(clip.samplers[channel.sampler]);
            const Curve after = result.curve(result.clips[index].samplers[channel.sampler]);
            for (std::size_t key = 0; key < before.key_count(); ++key) {
                const Vec3 value = before.key_vector(key);
                if (!std::isfinite(dot(value, value))) continue;
                const double miss = length(minus(after.key_vector(key), value));
                if (!spread.add(miss == 0 ? 0 : miss * parent_magnification(source, magnifications, channel.node)))
                    continue;
                spread.worst = {.clip = index, .node = channel.node, .seconds = before.time(key)};
            }
        }
    }
    return spread;
}

}  // namespace cubewarp
