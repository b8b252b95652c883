#include "encoder/kinds/rotations/fit_target.hpp"

#include <set>

#include "encoder/codec/fit_packed.hpp"
#include "encoder/codec/half_turns.hpp"
#include "encoder/codec/stream/fit_stream.hpp"
#include "encoder/measure/cubic.hpp"

namespace cubewarp {
namespace {

std::optional<CodedTrack> fit_keys(std::span<const Quat> keys, const TrackGoal& goal, Layout layout) {
    if (!(goal.max_error_degrees > 0)) return std::nullopt;
    const bool half_turns = goal.signs == Signs::linear && has_half_turns(keys, goal.max_error_degrees);
    if (layout == Layout::stream && !half_turns) {
        if (auto track = fit_stream(keys, goal)) return track;
    }
    return fit_to_error(keys, goal);
}

// Over every sampler that plays the target, since key times shape a cubic curve.
double cubic_error_degrees(const Scene& scene, const Target& target, const CodedTrack& track, Format format) {
    std::vector<Quat> values(track.digits.size());
    decode_rotations(track.grid, track.digits, format, values);
    double largest = 0;
    std::set<std::size_t> inputs;
    for (const Use& use : target.uses) {
        const Sampler& sampler = scene.clips[use.slot.owner].samplers[use.slot.item];
        if (!inputs.insert(sampler.input).second) continue;
        const Curve curve = scene.curve(sampler);
        for (std::size_t key = 0; key + 1 < values.size(); ++key) {
            const auto source = [&](double fraction) { return curve.segment_rotation(key, fraction); };
            const auto result = [&](double fraction) {
                return curve.cubic_through(key, widen(values[key]), widen(values[key + 1]), fraction);
            };
            largest = std::max(largest, largest_cubic_error(source, result).first);
        }
    }
    return largest;
}

double key_error_degrees(std::span<const Quat> keys, const CodedTrack& track) {
    double largest = 0;
    for (std::size_t i = 0; i < keys.size(); ++i) {
        largest = std::max(largest, rotation_degrees(widen(keys[i]), scalar::rotation(track.grid, track.digits[i])));
    }
    return largest;
}

}  // namespace

std::optional<CodedTrack> fit_target(const Scene& scene, const Target& target, std::span<const Quat> keys,
                                     const Demand& demand) {
    TrackGoal goal{exact_bound(demand.bound_degrees, demand.format), signs_of(target), demand.format};
    if (demand.bits) {
        auto track = fit_to_bits(keys, *demand.bits, goal);
        if (!track || !target.cubic()) return track;
        // The width is fixed, so all that can be done for a curve that would bend is to leave it alone.
        const double allowed = between_keys_factor * whole_cube_degrees(*demand.bits, signs_of(target));
        return cubic_error_degrees(scene, target, *track, demand.format) <= allowed ? track : std::nullopt;
    }
    for (;;) {
        auto track = fit_keys(keys, goal, demand.layout);
        if (!track || !target.cubic()) return track;
        const double allowed = between_keys_factor * exact_bound(demand.bound_degrees, demand.format);
        if (cubic_error_degrees(scene, target, *track, demand.format) <= allowed) return track;
        // About half a bit for each axis, so that few rounds are needed and little is wasted.
        goal.max_error_degrees *= 0.7;
    }
}

double best_bound_degrees(std::span<const Quat> keys, Signs signs, Format format) {
    // Signs::kept takes the same grids as Signs::linear, and never fails over a half turn.
    const TrackGoal goal{0, signs == Signs::free ? Signs::free : Signs::kept, format};
    return key_error_degrees(keys, *fit_to_bits(keys, max_code_bits, goal)) + 2 * search_blur_degrees +
           decoder_slack_degrees(format);
}

}  // namespace cubewarp
