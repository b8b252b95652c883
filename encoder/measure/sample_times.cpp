#include "encoder/measure/sample_times.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <set>

namespace cubewarp {
namespace {

// One step turns a chain by no more than this, and changes a scale, an offset or a morph weight by no more than that.
constexpr double step_degrees = 15;
constexpr double step_fraction = 0.1;

// The bend over a whole step. Half its angle in radians allows for errors along a chain that are several times their
// sum.
constexpr double bend_of_a_step = 0.5 * step_degrees / degrees_per_radian;

// For one channel's segment, and so for every cubic one: its tangents can take it anywhere.
constexpr int most_segment_steps = 18;

// Keys that are so close that they need less than this of a step get no sample between them.
constexpr double single_step_share = 0.25;

// Ten whole turns between two keys.
constexpr double most_steps = 240;

// Posing every channel at every other channel's times is quadratic. It is done up to this many samples, or this many
// times the clip's own keys if that is more.
constexpr std::size_t affordable_samples = 1 << 24;
constexpr std::size_t samples_for_each_key = 64;
constexpr std::size_t least_times = 1024;

// The chord stands for the arc, which it misses by a tenth at most, and needs no maths library.
double steps_between(const Vec4& from, const Vec4& to) {
    if (from == to) return 0;
    const double cosine = std::min(1.0, std::abs(dot(from, to)) / std::sqrt(dot(from, from) * dot(to, to)));
    return 2 * std::sqrt(2 - 2 * cosine) * degrees_per_radian / step_degrees;
}

double turning_steps(const Curve& curve, std::size_t key) {
    if (curve.interpolation() != Interpolation::cubic)
        return steps_between(curve.key_rotation(key), curve.key_rotation(key + 1));
    constexpr int pieces = 4;
    double sum = 0;
    for (int i = 0; i < pieces; ++i)
        sum += steps_between(curve.segment_rotation(key, 1.0 * i / pieces),
                             curve.segment_rotation(key, (i + 1.0) / pieces));
    return sum;
}

double stretching_steps(const Curve& curve, std::size_t key) {
    const Vec3 from = curve.key_vector(key);
    const Vec3 to = curve.key_vector(key + 1);
    return from == to ? 0 : length(minus(to, from)) / std::sqrt(std::max(dot(from, from), dot(to, to))) / step_fraction;
}

double morphing_steps(Curve& curve, std::size_t key) {
    std::vector<double> from(curve.weight_count());
    std::vector<double> to(from.size());
    curve.weights(curve.time(key), from);
    curve.weights(curve.time(key + 1), to);
    double change = 0;
    for (std::size_t k = 0; k < from.size(); ++k) change = std::max(change, std::abs(to[k] - from[k]));
    return change / step_fraction;
}

// The nearest ancestor that the map has, or its end.
template <class ByNode>
auto find_above(const Scene& scene, ByNode& by_node, std::size_t node) {
    for (node = scene.nodes[node].parent; node != none; node = scene.nodes[node].parent) {
        if (const auto found = by_node.find(node); found != by_node.end()) return found;
    }
    return by_node.end();
}

}  // namespace

SampleTimes::SampleTimes(std::span<const ClipOf> clips) {
    gather_keys(clips);
    needed_.resize(keys_.size());
    jumps_.resize(keys_.size());
    for (const auto& [scene, clip] : clips) add_motion(scene, clip);
    std::ranges::sort(spins_);
    spins_.erase(std::unique(spins_.begin(), spins_.end()), spins_.end());
}

void SampleTimes::gather_keys(std::span<const ClipOf> clips) {
    std::size_t channels = 0;
    std::size_t channel_keys = 0;
    for (const auto& [scene, clip] : clips) {
        std::set<std::size_t> inputs;
        for (const Channel& channel : scene.posing_channels(clip)) {
            const std::size_t input = clip.samplers[channel.sampler].input;
            ++channels;
            channel_keys += scene.accessors[input].count;
            if (!inputs.insert(input).second) continue;
            std::vector<float> more = scene.accessors[input].read<float>();
            std::erase_if(more, [](float time) { return !std::isfinite(time); });
            if (more != keys_) keys_.insert(keys_.end(), more.begin(), more.end());
        }
    }
    if (!std::ranges::is_sorted(keys_)) std::ranges::sort(keys_);
    keys_.erase(std::unique(keys_.begin(), keys_.end()), keys_.end());

    const std::size_t samples = std::max(samples_for_each_key * channel_keys, clips.size() * affordable_samples);
    const std::size_t most = std::max(least_times, samples / std::max<std::size_t>(1, channels));
    thinned_ = keys_.size() > most;
    keep_evenly(keys_, most);
}

template <class Steps, class Add>
void SampleTimes::share_out(const Curve& curve, Steps steps, Add add) {
    std::size_t at = 0;
    for (std::size_t key = 0; key + 1 < curve.key_count(); ++key) {
        const double needed = steps(key);
        if (!(needed > 0)) continue;
        const double start = curve.time(key);
        const double end = curve.time(key + 1);
        // Two keys at one time are a jump too.
        if (start == end) {
            const auto next = std::ranges::lower_bound(keys_, start);
            if (next != keys_.begin()) jumps_[static_cast<std::size_t>(next - keys_.begin()) - 1] = true;
        }
        for (; at + 1 < keys_.size() && keys_[at] < end; ++at) {
            if (curve.interpolation() == Interpolation::step) {
                if (keys_[at + 1] == end) jumps_[at] = true;
            } else if (keys_[at + 1] > start && end > start) {
                add(at, static_cast<float>(needed * std::min(1.0, (keys_[at + 1] - keys_[at]) / (end - start))));
            }
        }
    }
}

void SampleTimes::add_motion(const Scene& scene, const Clip& clip) {
    const std::vector<Channel> channels = scene.posing_channels(clip);
    std::vector<Channel> rotations;
    std::set<std::size_t> turning;
    for (const Channel& channel : channels) {
        if (channel.path != Path::rotation) continue;
        rotations.push_back(channel);
        turning.insert(channel.node);
    }

    std::vector<float> others(keys_.size());
    for (const Channel& channel : channels) {
        Curve curve = scene.curve(clip.samplers[channel.sampler]);
        const bool cubic = curve.interpolation() == Interpolation::cubic;
        if (channel.path == Path::rotation && !cubic) continue;
        // An offset changes an error smoothly only as the lever of a turn above it.
        const bool smooth_only = curve.interpolation() == Interpolation::linear && channel.path == Path::translation;
        if (smooth_only && find_above(scene, turning, channel.node) == turning.end()) continue;
        const auto steps = [&](std::size_t key) -> double {
            if (cubic) return most_segment_steps;
            return std::min<double>(
                channel.path == Path::weights ? morphing_steps(curve, key) : stretching_steps(curve, key),
                most_segment_steps);
        };
        share_out(curve, steps,
                  [&](std::size_t interval, float share) { others[interval] = std::max(others[interval], share); });
        for (std::size_t key = 0; channel.path == Path::rotation && key + 1 < curve.key_count(); ++key) {
            for (int step = 0; step < most_segment_steps; ++step)
                follow_spins(curve, key, 1.0 * step / most_segment_steps, (step + 1.0) / most_segment_steps);
        }
    }
    const std::vector<float> chains = steps_for_chains(scene, clip, rotations);
    for (std::size_t i = 0; i < keys_.size(); ++i) needed_[i] = std::max({needed_[i], chains[i], others[i]});
}

// Depth first, so that only the sums along one chain are held at a time.
std::vector<float> SampleTimes::steps_for_chains(const Scene& scene, const Clip& clip,
                                                 std::span<const Channel> channels) {
    struct Link {
        std::size_t sampler = none;
        std::vector<const Link*> below;
    };
    std::map<std::size_t, Link> links;
    for (const Channel& channel : channels) links[channel.node].sampler = channel.sampler;
    std::vector<std::pair<const Link*, std::size_t>> pending;  // With the number of links above each.
    for (const auto& [node, link] : links) {
        if (const auto above = find_above(scene, links, node); above != links.end()) {
            above->second.below.push_back(&link);
        } else {
            pending.emplace_back(&link, 0);
        }
    }

    std::vector<float> most(keys_.size());
    std::vector<std::vector<float>> sums{most};  // By the number of links that they cover.
    while (!pending.empty()) {
        const Link& link = *pending.back().first;
        const std::size_t depth = pending.back().second;
        pending.pop_back();
        sums.resize(std::max(sums.size(), depth + 2));
        std::vector<float>& sum = sums[depth + 1] = sums[depth];
        const Curve curve = scene.curve(clip.samplers[link.sampler]);
        const auto add = [&](std::size_t interval, float share) {
            sum[interval] += share;
            most[interval] = std::max(most[interval], sum[interval]);
        };
        share_out(
            curve, [&](std::size_t key) { return turning_steps(curve, key); }, add);
        for (const Link* next : link.below) pending.emplace_back(next, depth + 1);
    }
    return most;
}

// A curve that passes near zero, as from q to -q, spins in an instant and magnifies its keys' error there.
void SampleTimes::follow_spins(const Curve& curve, std::size_t key, double from, double to) {
    constexpr double step_cosine = 0.99619;  // Of half a step, as the angle between two quaternions.
    const Vec4 a = curve.segment_rotation(key, from);
    const Vec4 b = curve.segment_rotation(key, to);
    if (to - from < 1e-5 || !(dot(a, b) < step_cosine * std::sqrt(dot(a, a) * dot(b, b)))) return;
    const double middle = (from + to) / 2;
    for (const double fraction : {from, middle, to}) {
        const double seconds = curve.segment_time(key, fraction);
        if (std::isfinite(seconds)) spins_.push_back(seconds);
    }
    follow_spins(curve, key, from, middle);
    follow_spins(curve, key, middle, to);
}

std::vector<SampleTime> SampleTimes::stretch(std::size_t first) const {
    const std::size_t last = std::min(keys_.size() - 1, first + stretch_keys);
    std::vector<SampleTime> times;
    for (std::size_t key = first; key < last; ++key) {
        // An even number keeps the midpoint among the samples. One step has the whole change of each error in it, and
        // so twice the bend for its turn.
        const bool single = needed_[key] < single_step_share;
        const double steps = single ? 1 : std::min(2 * std::ceil(needed_[key] / 2.0), most_steps);
        const double bend = bend_of_a_step * std::min(1.0, (single ? 2.0 : 1.0) * needed_[key] / steps);
        const double start = keys_[key];
        const double end = keys_[key + 1];
        for (int step = 0; step < steps; ++step) times.push_back({start + (end - start) * step / steps, bend});
        if (jumps_[key]) times.push_back({std::nextafter(end, start), 0});
    }
    times.push_back({keys_[last], 0});

    const auto count = std::ssize(times);
    for (auto spin = std::ranges::lower_bound(spins_, keys_[first]); spin != spins_.end() && *spin < keys_[last];
         ++spin)
        times.push_back({*spin, bend_of_a_step});
    std::inplace_merge(times.begin(), times.begin() + count, times.end(),
                       [](const SampleTime& a, const SampleTime& b) { return a.seconds < b.seconds; });
    return times;
}

}  // namespace cubewarp
