#include "encoder/kinds/rotations/playback.hpp"

#include <list>
#include <numeric>

#include "encoder/measure/pose_error.hpp"

namespace cubewarp {

Playback::Playback(const Scene& scene, const Track& track, const std::optional<CodedTrack>& coded)
    : accessor_(scene.accessors[track.merged.accessor]) {
    if (!coded) return;
    values_.resize(coded->digits.size());
    decode_rotations(coded->grid, coded->digits, track.demand.format, values_);
    if (track.merged.cubic()) {
        std::vector<Quat> with_tangents = accessor_.read<Quat>();
        for (std::size_t key = 0; key < values_.size(); ++key) with_tangents[3 * key + 1] = values_[key];
        values_ = std::move(with_tangents);
    }
    accessor_ = Accessor(values_);
}

ErrorStats clip_pose_error(const Scene& scene, std::size_t clip, std::span<const Body> bodies,
                           std::span<const Track* const> tracks, double floor) {
    const Clip& source = scene.clips[clip];
    Poser result(scene, source);
    std::list<Playback> playbacks;
    for (const Channel& channel : source.channels) {
        const Track* track = tracks[channel.sampler];
        if (track == nullptr || channel.node == none) continue;
        result.replace_rotation(
            channel.node,
            playbacks.emplace_back(scene, *track, track->coded).curve(scene, source.samplers[channel.sampler]));
    }
    std::vector<std::size_t> same_nodes(scene.nodes.size());
    std::iota(same_nodes.begin(), same_nodes.end(), 0);

    ErrorStats spread{floor, 0, 1, {.clip = clip}};
    const SampleTimes times(scene, source);
    PoseComparison comparison(scene, bodies, Poser(scene, source), std::move(result), same_nodes);
    for (std::size_t key = 0; key < times.key_count(); key += SampleTimes::stretch_keys)
        comparison.measure(times.stretch(key), spread);
    return spread;
}

}  // namespace cubewarp
