#include "encoder/measure/sample_times.hpp"

#include <algorithm>
#include <set>

namespace cubewarp {
namespace {

constexpr double step_degrees = 10;
constexpr double step_fraction = 0.1;
constexpr double most_steps = 180 / step_degrees;
constexpr std::size_t least_times = 1024;
constexpr std::size_t affordable_samples = 1 << 24;  // Times by channels.

double turning_steps(const Curve& curve, std::size_t key) {
    const Vec4 from = curve.key_rotation(key);
    const Vec4 to = curve.key_rotation(key + 1);
    // Most segments are short, and need no arc tangent to show it.
    if (std::abs(dot(from, to)) > 0.99) return from == to ? 0 : 1;
    return rotation_degrees(from, to) / step_degrees;
}

double stretching_steps(const Curve& curve, std::size_t key) {
    const Vec3 from = curve.key_vector(key);
    const Vec3 to = curve.key_vector(key + 1);
    return from == to ? 0 : length(minus(to, from)) / std::sqrt(std::max(dot(from, from), dot(to, to))) / step_fraction;
}

}  // namespace

SampleTimes::SampleTimes(const Scene& scene, const Clip& clip) {
    std::set<std::size_t> inputs;
    std::size_t channel_keys = 0;
    for (const Channel& channel : clip.channels) {
        if (!scene.playable(clip, channel)) continue;
        const Accessor& times = scene.accessors[clip.samplers[channel.sampler].input];
        channel_keys += times.count;
        if (!inputs.insert(clip.samplers[channel.sampler].input).second) continue;
        std::vector<float> more = times.read<float>();
        std::erase_if(more, [](float time) { return !std::isfinite(time); });
        if (keys_.empty()) {
            keys_ = std::move(more);
        } else if (more != keys_) {
            keys_.insert(keys_.end(), more.begin(), more.end());
        }
    }
    if (!std::ranges::is_sorted(keys_)) std::ranges::sort(keys_);
    keys_.erase(std::unique(keys_.begin(), keys_.end()), keys_.end());
    // Where many channels each have times of their own, posing all of them at every one would be quadratic.
    const std::size_t channels = std::max<std::size_t>(1, clip.channels.size());
    const std::size_t most = std::max(least_times, std::max(64 * channel_keys, affordable_samples) / channels);
    thinned_ = keys_.size() > most;
    keep_evenly(keys_, most);

    steps_.assign(keys_.size(), 2);
    jumps_.resize(keys_.size());
    std::vector<bool> below_turn(scene.nodes.size());
    for (const Channel& channel : clip.channels) {
        if (channel.path == Path::rotation && channel.node != none) below_turn[channel.node] = true;
    }
    for (const std::size_t node : scene.parents_first) {
        if (scene.nodes[node].parent != none && below_turn[scene.nodes[node].parent]) below_turn[node] = true;
    }

    for (const Channel& channel : clip.channels) {
        if (channel.node == none || !scene.playable(clip, channel)) continue;
        Curve curve = scene.curve(clip.samplers[channel.sampler]);
        const std::size_t parent = scene.nodes[channel.node].parent;
        if (channel.path == Path::rotation) {
            refine(curve, [&](std::size_t key) { return turning_steps(curve, key); });
            for (std::size_t key = 0; curve.interpolation() == Interpolation::cubic && key + 1 < curve.key_count();
                 ++key) {
                for (int step = 0; step < most_steps; ++step)
                    follow_spins(curve, key, step / most_steps, (step + 1) / most_steps);
            }
        } else if (channel.path == Path::weights) {
            std::vector<double> from(curve.weight_count());
            std::vector<double> to(from.size());
            refine(curve, [&](std::size_t key) {
                curve.weights(curve.time(key), from);
                curve.weights(curve.time(key + 1), to);
                double change = 0;
                for (std::size_t k = 0; k < from.size(); ++k) change = std::max(change, std::abs(to[k] - from[k]));
                return change / step_fraction;
            });
        } else if (channel.path == Path::scale || (parent != none && below_turn[parent])) {
            // An offset matters only as the lever of a turn above it.
            refine(curve, [&](std::size_t key) { return stretching_steps(curve, key); });
        }
    }
    std::ranges::sort(spins_);
    spins_.erase(std::unique(spins_.begin(), spins_.end()), spins_.end());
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

template <class Steps>
void SampleTimes::refine(const Curve& curve, Steps steps) {
    std::size_t at = 0;
    for (std::size_t key = 0; key + 1 < curve.key_count(); ++key) {
        // Its tangents can take a cubic curve anywhere.
        const double needed = curve.interpolation() == Interpolation::cubic ? most_steps : steps(key);
        const bool jumps = curve.interpolation() == Interpolation::step;
        if (!(needed > (jumps ? 0 : 2))) continue;
        const double start = curve.time(key);
        const double end = curve.time(key + 1);
        for (; at + 1 < keys_.size() && keys_[at] < end; ++at) {
            // An even number keeps the midpoint among the samples.
            const double even = 2 * std::ceil(needed * (keys_[at + 1] - keys_[at]) / (end - start) / 2);
            if (jumps && keys_[at + 1] == end) jumps_[at] = true;
            if (jumps || keys_[at + 1] <= start || !(even > steps_[at])) continue;
            steps_[at] = static_cast<std::uint8_t>(std::min(even, most_steps));
        }
    }
}

std::vector<double> SampleTimes::between(std::size_t first, std::size_t end) const {
    std::vector<double> times;
    for (std::size_t key = first; key < end; ++key) {
        times.push_back(keys_[key]);
        if (key + 1 == keys_.size()) break;
        const double next = keys_[key + 1];
        for (unsigned step = 1; step < steps_[key]; ++step)
            times.push_back(keys_[key] + (next - keys_[key]) * step / steps_[key]);
        if (jumps_[key]) times.push_back(std::nextafter(next, keys_[key]));
    }
    if (times.empty()) return times;
    const auto spins_end = end < keys_.size() ? std::ranges::lower_bound(spins_, keys_[end]) : spins_.end();
    const auto added = times.insert(times.end(), std::ranges::lower_bound(spins_, times.front()), spins_end);
    std::inplace_merge(times.begin(), added, times.end());
    return times;
}

}  // namespace cubewarp
