#include "encoder/measure/pose_error.hpp"

#include <atomic>
#include <memory>
#include <utility>

namespace cubewarp {

PoseComparison::PoseComparison(const Scene& scene, std::span<const Body> bodies, Poser source, Poser result,
                               std::span<const std::size_t> matches)
    : scene_(scene), bodies_(bodies), source_(std::move(source)), result_(std::move(result)), matches_(matches) {
    followed_.resize(scene.nodes.size());
    for (const Body& body : bodies) displacements_.resize(std::max(displacements_.size(), body.bones().size()));
    std::vector<bool> changes(scene.nodes.size());
    for (const std::size_t node : scene.parents_first) {
        follow(node);
        const std::size_t parent = scene.nodes[node].parent;
        const bool result_moves =
            matches[node] != none ? result_.moves(matches[node]) : parent != none && changes[parent];
        changes[node] = source_.moves(node) || result_moves || followed_[node].rows != source_.world(node).rows;
        if (changes[node]) changing_.push_back(node);
    }
}

void PoseComparison::follow(std::size_t node) {
    const std::size_t parent = scene_.nodes[node].parent;
    if (matches_[node] != none) {
        followed_[node] = result_.world(matches_[node]);
    } else {
        followed_[node] = parent == none ? source_.local(node) : followed_[parent] * source_.local(node);
    }
}

[[gnu::flatten]] void PoseComparison::measure(std::span<const double> times, Spread& spread) {
    for (const double seconds : times) {
        const auto raise = [&](double distance, std::size_t node) {
            spread.largest = distance;
            spread.worst.node = node;
            spread.worst.seconds = seconds;
        };
        source_.pose(seconds);
        result_.pose(seconds);
        for (const std::size_t node : changing_) {
            follow(node);
            const double distance = length(minus(followed_[node].origin(), source_.world(node).origin()));
            if (distance > spread.largest) raise(distance, node);
        }

        for (const Body& body : bodies_) {
            for (const std::size_t i : body.carriers()) {
                const Body::Bone& bone = body.bones()[i];
                displacements_[i] = (followed_[bone.node] - source_.world(bone.node)) * bone.inverse_bind;
            }
            if (const auto found = body.furthest(displacements_, source_.weights(body.node()), spread.largest)) {
                raise(found->first, found->second);
            }
        }
    }
}

std::optional<Spread> measure_pose(const Scene& source, const Scene& result, const Match& match,
                                   const Workers& workers) {
    struct Stretch {
        std::size_t clip, first_key;
    };
    std::vector<std::optional<SampleTimes>> times(source.clips.size());
    workers.run("posing", times.size(), [&](std::size_t clip) { times[clip].emplace(source, source.clips[clip]); });
    std::vector<Stretch> stretches;
    for (std::size_t clip = 0; clip < times.size(); ++clip) {
        for (std::size_t key = 0; match.clips[clip] != none && key < times[clip]->key_count();
             key += SampleTimes::stretch_keys) {
            stretches.push_back({clip, key});
        }
    }
    if (stretches.empty()) return std::nullopt;

    const std::vector<Body> bodies = moving_bodies(source);
    std::vector<Spread> spreads(stretches.size());
    // Starting just under another stretch's record saves work, and cannot hide the first place that reaches it.
    std::atomic<double> record{0};
    workers.run("posing", stretches.size(), [&](std::size_t i) {
        const auto [clip, first] = stretches[i];
        PoseComparison comparison(source, bodies, Poser(source, source.clips[clip]),
                                  Poser(result, result.clips[match.clips[clip]]), match.nodes);
        Spread& spread = spreads[i];
        spread.largest = 0.999 * record;
        comparison.measure(times[clip]->stretch(first), spread);
        if (spread.worst.node == none) return;
        spread.count = 1;
        spread.worst.clip = clip;
        if (spread.largest > record) record = spread.largest;
    });

    Spread all;
    for (const Spread& spread : spreads) all.merge(spread);
    return all;
}

}  // namespace cubewarp
