#include "encoder/measure/pose_error.hpp"

#include <atomic>
#include <memory>
#include <utility>

#include "decoder/scene/instances.hpp"
#include "encoder/measure/track_error.hpp"

namespace cubewarp {
namespace {

bool same_timing(const Scene& source, const Clip& before, const Scene& result, const Clip& after) {
    return std::ranges::equal(before.channels, after.channels, [&](const Channel& a, const Channel& b) {
        if (!source.playable(before, a) || !result.playable(after, b)) return !result.playable(after, b);
        return same_times(source.curve(before.samplers[a.sampler]), result.curve(after.samplers[b.sampler]));
    });
}

std::size_t target_count(const Scene& scene, const Node& node) {
    if (node.mesh == none || scene.meshes[node.mesh].primitives.empty()) return 0;
    return scene.meshes[node.mesh].primitives.front().target_positions.size();
}

// A tool that reorders nodes may fold its quantising of the mesh into the instances, so then only rotations count.
ErrorStats instance_shift(const Scene& source, std::size_t node, const Scene& result, const Match& match,
                          double scale) {
    const Node& before = source.nodes[node];
    const Node& after = result.nodes[match.nodes[node]];
    const std::array<Vec3, 8> corners = bounding_corners(source, node);
    ErrorStats shift;
    for (std::size_t i = 0, count = instance_count(source, before); i < count; ++i) {
        const Instance from = instance_at(source, before, i);
        Instance to = instance_at(result, after, i);
        if (!match.same_nodes) {
            to.translation = from.translation;
            to.scale = from.scale;
        }
        const Affine displacement = to.transform() - from.transform();
        double furthest = 0;
        for (const Vec3& corner : corners) furthest = std::max(furthest, length(displacement * corner));
        if (shift.add(scale * furthest)) shift.worst = {.node = node, .element = i};
    }
    return shift;
}

std::vector<PoseComparison::Extra> find_extras(const Scene& source, const Scene& result, const Match& match,
                                               ErrorStats& instances) {
    std::vector<PoseComparison::Extra> extras(source.nodes.size());
    const bool instanced = std::ranges::any_of(source.nodes, &Node::instanced);
    const std::vector<double> scales = instanced ? largest_scales(source) : std::vector<double>();
    for (std::size_t i = 0; i < source.nodes.size(); ++i) {
        const Node& node = source.nodes[i];
        if (node.mesh == none || match.nodes[i] == none) continue;
        const Node& after = result.nodes[match.nodes[i]];
        extras[i].reweighted =
            target_count(source, node) > 0 && target_count(source, node) == target_count(result, after);
        if (!node.instanced() || !(match.same_nodes || after.instanced())) continue;
        const ErrorStats shift = instance_shift(source, i, result, match, scales[i]);
        extras[i].instance_shift = shift.largest;
        instances.merge(shift);
    }
    return extras;
}

// By the source's nodes.
std::vector<bool> moved_by_result(const Scene& result, const Match& match,
                                  std::span<const PoseComparison::Extra> extras) {
    const std::vector<bool> animated = result.animated_nodes();
    std::vector<bool> moved(extras.size());
    for (std::size_t i = 0; i < moved.size(); ++i)
        moved[i] = extras[i].reweighted || (match.nodes[i] != none && animated[match.nodes[i]]);
    return moved;
}

}  // namespace

PoseComparison::PoseComparison(const Scene& scene, std::span<const Body> bodies, Poser source, Poser result,
                               std::span<const std::size_t> matches, std::span<const Extra> extras)
    : scene_(scene),
      bodies_(bodies),
      source_(std::move(source)),
      result_(std::move(result)),
      matches_(matches),
      extras_(extras) {
    followed_.resize(scene.nodes.size());
    for (const Body& body : bodies) change_.transforms.resize(std::max(change_.transforms.size(), body.bones().size()));
    change_.displacements = change_.transforms;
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

void PoseComparison::find_change(const Body& body, bool reweighted) {
    change_.weights = source_.weights(body.node());
    change_.added_weights.clear();
    const std::span<const double> weights = reweighted ? result_.weights(matches_[body.node()]) : change_.weights;
    if (reweighted && !std::ranges::equal(weights, change_.weights)) {
        change_.added_weights.assign(weights.begin(), weights.end());
        change_.added_weights.resize(std::max(weights.size(), change_.weights.size()));
        for (std::size_t i = 0; i < change_.weights.size(); ++i) change_.added_weights[i] -= change_.weights[i];
    }
    for (const std::size_t i : body.carriers()) {
        const Body::Bone& bone = body.bones()[i];
        change_.displacements[i] = (followed_[bone.node] - source_.world(bone.node)) * bone.inverse_bind;
        if (!change_.added_weights.empty()) change_.transforms[i] = followed_[bone.node] * bone.inverse_bind;
    }
}

[[gnu::flatten]] void PoseComparison::measure(std::span<const double> times, ErrorStats& spread) {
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
            const Extra extra = extras_.empty() ? Extra() : extras_[body.node()];
            find_change(body, extra.reweighted);
            if (const auto found = body.furthest(change_, std::max(0.0, spread.largest - extra.instance_shift)))
                raise(found->first + extra.instance_shift, found->second);
        }
    }
}

void measure_pose(const Scene& source, const Scene& result, const Match& match, const Workers& workers,
                  Measurements& measurements) {
    ErrorStats all;
    const std::vector<PoseComparison::Extra> extras = find_extras(source, result, match, all);

    // A result with other keys can stray between the source's, so it is posed at its own times too.
    std::vector<std::vector<SampleTimes>> times(source.clips.size());
    workers.run("posing", times.size(), [&](std::size_t clip) {
        if (match.clips[clip] == none) return;
        const Clip& after = result.clips[match.clips[clip]];
        times[clip].emplace_back(source, source.clips[clip]);
        if (!same_timing(source, source.clips[clip], result, after)) times[clip].emplace_back(result, after);
    });
    struct Stretch {
        std::size_t clip;
        const SampleTimes* times;
        std::size_t first_key;
    };
    std::vector<Stretch> stretches;
    for (std::size_t clip = 0; clip < times.size(); ++clip) {
        if (std::ranges::any_of(times[clip], &SampleTimes::thinned)) {
            measurements.warnings.push_back(
                source.clips[clip].label +
                " has too many different key times to be posed at each, so its pose error may be larger");
        }
        for (const SampleTimes& samples : times[clip]) {
            for (std::size_t key = 0; key < samples.key_count(); key += SampleTimes::stretch_keys)
                stretches.push_back({clip, &samples, key});
        }
    }
    if (stretches.empty()) {
        measurements.list.push_back({Topic::pose, none, all});
        return;
    }

    const std::vector<Body> bodies = moving_bodies(source, moved_by_result(result, match, extras));
    std::vector<ErrorStats> spreads(stretches.size());
    // Starting just under another stretch's record saves work, and cannot hide the first place that reaches it.
    std::atomic<double> record{0};
    workers.run("posing", stretches.size(), [&](std::size_t i) {
        const auto [clip, samples, first] = stretches[i];
        PoseComparison comparison(source, bodies, Poser(source, source.clips[clip]),
                                  Poser(result, result.clips[match.clips[clip]]), match.nodes, extras);
        ErrorStats& spread = spreads[i];
        spread.largest = 0.999 * record;
        comparison.measure(samples->stretch(first), spread);
        if (spread.worst.node == none) return;
        spread.count = 1;
        spread.worst.clip = clip;
        if (spread.largest > record) record = spread.largest;
    });
    for (const ErrorStats& spread : spreads) all.merge(spread);
    all.count = std::max<std::size_t>(all.count, 1);  // Poses that are all exact were still measured.
    measurements.list.push_back({Topic::pose, none, all});
}

}  // namespace cubewarp
