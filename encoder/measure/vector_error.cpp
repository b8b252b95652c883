#include "encoder/measure/vector_error.hpp"

#include <optional>

#include "encoder/measure/key_steps.hpp"
#include "encoder/measure/levers.hpp"
#include "encoder/measure/track_error.hpp"

namespace cubewarp {
namespace {

// One side of a comparison: a curve, or the node's value at rest.
struct VectorTrack {
    std::optional<Curve> curve;
    Vec3 rest;

    Vec3 at(double seconds) { return curve ? curve->vector(seconds) : rest; }
};

VectorTrack vector_track(const Scene& scene, const Sampler* sampler, std::size_t node, Path path) {
    const Vec3& rest = path == Path::scale ? scene.nodes[node].scale : scene.nodes[node].translation;
    return {sampler != nullptr ? std::optional(scene.curve(*sampler)) : std::nullopt, rest};
}

void add_miss(const Vec3& a, const Vec3& b, double lever, Place place, double seconds, ErrorStats& stats) {
    const double miss = length(minus(a, b));
    // A key that is not finite in both files is no error, and an endless lever makes none of an exact key.
    if (!std::isfinite(dot(a, a)) && !std::isfinite(dot(b, b))) return;
    place.seconds = seconds;
    if (stats.add(miss == 0 ? 0 : miss * lever)) stats.worst = place;
}

// The difference of two straight segments is largest at an end: at a key of one of them, or just before it jumps.
void measure_vectors(const Curve& keyed, VectorTrack other, bool same_keys, double lever, const Place& place,
                     Range keys, ErrorStats& stats) {
    // Eight steps come within 2% of a cubic's peak.
    const int steps = keyed.interpolation() == Interpolation::cubic ? 8 : 1;
    constexpr double nearly_all = 1 - 1e-9;
    for (std::size_t key = keys.first; key < keys.end; ++key) {
        const double seconds = keyed.time(key);
        add_miss(keyed.key_vector(key), same_keys ? other.curve->key_vector(key) : other.at(seconds), lever, place,
                 seconds, stats);
        if (key + 1 == keyed.key_count() || (same_keys && steps == 1)) continue;
        for (int step = 1; step <= steps; ++step) {
            const double fraction = nearly_all * step / steps;
            const double between = keyed.segment_time(key, fraction);
            const Vec3 own = keyed.interpolation() == Interpolation::step ? keyed.key_vector(key)
                                                                          : keyed.segment_vector(key, fraction);
            add_miss(own, same_keys ? other.curve->segment_vector(key, fraction) : other.at(between), lever, place,
                     between, stats);
        }
    }
}

void measure_vector_jumps(const Curve& source, Curve result, bool same_keys, double lever, Place place, Range keys,
                          ErrorsByTopic& errors) {
    const auto equal = [&](std::size_t a, std::size_t b) { return source.key_vector(a) == source.key_vector(b); };
    const auto result_at = [&](std::size_t key) {
        return same_keys ? result.key_vector(key) : result.vector(source.time(key));
    };
    // Sampling between equal keys can round, so stillness is judged on the floats that a player has. They are
    // never widened again, because GCC 12 drops such a round trip when it vectorises.
    const auto as_played = [](const Vec3& v) {
        return Float3{static_cast<float>(v[0]), static_cast<float>(v[1]), static_cast<float>(v[2])};
    };
    for_each_step(source.key_count(), keys, equal, [&](std::size_t from, std::size_t to) {
        const Vec3 start = result_at(from);
        const Vec3 end = result_at(to);
        place.seconds = source.time(to);
        add_miss(minus(source.key_vector(to), source.key_vector(from)), minus(end, start), lever, place, place.seconds,
                 errors[Topic::vector_jumps]);
        ErrorStats& moved = errors[Topic::moved_stills];
        if (as_played(start) != as_played(end) && equal(from, to) && moved.add(1)) moved.worst = place;
    });
}

}  // namespace

void plan_vector_tracks(const Scene& source, const Scene& result, const Match& match, MeasuringPlan& plan) {
    for (const Path path : {Path::translation, Path::scale}) {
        const ChannelPairs channels = pair_channels(source, result, match, path);
        for (const Place& place : channels.unmatched) {
            // A missing clip is named once.
            if (path == Path::translation || place.node != none) plan.add_unmatched(Topic::vectors, place);
        }
        if (channels.pairs.empty()) continue;
        const std::vector<double> levers = path == Path::scale ? scale_levers(source) : translation_levers(source);
        for (const ChannelPair& pair : channels.pairs) {
            if (pair.place.node == none) continue;
            const VectorTrack before = vector_track(source, pair.before, pair.place.node, path);
            const VectorTrack after = vector_track(result, pair.after, pair.result_node, path);
            const bool same_keys = before.curve && after.curve && same_times(*before.curve, *after.curve);
            const auto add = [&](const Curve& keyed, const VectorTrack& other) {
                plan.add(keyed.key_count(),
                         [=, lever = levers[pair.place.node], place = pair.place](Range keys, ErrorsByTopic& errors) {
                             measure_vectors(keyed, other, same_keys, lever, place, keys, errors[Topic::vectors]);
                         });
            };
            if (before.curve) add(*before.curve, after);
            if (after.curve && !same_keys) add(*after.curve, before);
            if (!before.curve || !after.curve) continue;
            plan.add(before.curve->key_count(),
                     [=, from = *before.curve, to = *after.curve, lever = levers[pair.place.node], place = pair.place](
                         Range keys, ErrorsByTopic& errors) {
                         measure_vector_jumps(from, to, same_keys, lever, place, keys, errors);
                     });
        }
    }
}

}  // namespace cubewarp
