#include "encoder/kinds/vectors/translations.hpp"

#include <algorithm>
#include <cmath>
#include <map>

#include "encoder/kinds/vectors/resettle.hpp"
#include "encoder/measure/levers.hpp"

namespace cubewarp {
namespace {

// Extra precision costs a still track a few bits in all, and a moving one a few at every key.
constexpr double still_weight = 1.0 / 32;

struct VectorTarget {
    VectorCoding coding;
    std::vector<vectors::Key> keys;
    bool is_translation = false, is_scale = false;  // For any of its uses.
    std::string obstacle;
    double weight = 0;  // Its claim on the budget of a chain.
};

// A scale also shapes normals and whatever a game attaches, and one of zero hides its node and must stay zero.
double scale_ceiling(std::span<const vectors::Key> keys) {
    double smallest = std::numeric_limits<float>::max();
    for (const vectors::Key& key : keys) {
        for (const float part : key) smallest = std::min<double>(smallest, std::abs(part));
    }
    return 1e-4 * smallest;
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
            targets[slot].is_translation |= channel.path == Path::translation;
            targets[slot].is_scale |= channel.path == Path::scale;
        }
    }
    return targets;
}

// By node: the greatest sum of weights on any path from a root to a leaf through it.
std::vector<double> chain_weights(const Scene& scene, std::span<const VectorTarget> targets) {
    std::vector<double> chains(scene.nodes.size());
    for (const auto role : {&VectorTarget::is_translation, &VectorTarget::is_scale}) {
        std::vector<double> own(chains.size());
        for (const VectorTarget& target : targets) {
            if (!(target.*role)) continue;
            for (const Use& use : target.coding.uses) own[use.node] = std::max(own[use.node], target.weight);
        }
        for (std::size_t node = 0; node < chains.size(); ++node) chains[node] += own[node];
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

Translations quantise_translations(const Document& document, const Scene& scene, double distance,
                                   std::optional<double> chain_distance, const Workers& workers) {
    std::vector<VectorTarget> targets = find_vector_targets(document, scene);
    const std::array levers{translation_levers(scene), scale_levers(scene)};
    const auto fit = [&](VectorTarget& target, auto allowance) {
        double bound = target.is_scale ? scale_ceiling(target.keys) : std::numeric_limits<float>::max();
        for (const Use& use : target.coding.uses) {
            if (target.is_translation) bound = std::min(bound, allowance(use.node) / levers[0][use.node]);
            if (target.is_scale) bound = std::min(bound, allowance(use.node) / levers[1][use.node]);
        }
        target.coding.track = vectors::fit_track(target.keys, bound * (1 - 1e-9));
    };
    // With a chain to share, the first fit only tells which tracks are still.
    const double first = chain_distance ? std::min(distance, *chain_distance * still_weight / 16) : distance;
    workers.run("coding translations", targets.size(), [&](std::size_t i) {
        VectorTarget& target = targets[i];
        if (!target.obstacle.empty()) return;
        fit(target, [&](std::size_t /*node*/) { return first; });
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

ErrorStats measure_translations(const Scene& source, const Scene& result) {
    const std::vector<double> levers = translation_levers(source);
    ErrorStats spread;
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
                if (!spread.add(miss == 0 ? 0 : miss * levers[channel.node])) continue;
                spread.worst = {.clip = index, .node = channel.node, .seconds = before.time(key)};
            }
        }
    }
    return spread;
}

}  // namespace cubewarp
