#include "decoder/runtime/tracks.hpp"

#include <cmath>

#include "decoder/gltf/packed_clips.hpp"

namespace cubewarp::runtime {

void ClipTracks::add(const Track& track) {
    if (std::isfinite(track.times.back())) duration_seconds = std::max<double>(duration_seconds, track.times.back());
    if (track.node != none) tracks.push_back(track);
}

void ClipTracks::add_channels(const Document& document, const Scene& scene, const Clip& clip, DigitCache& cache) {
    const auto floats_of = [&](std::size_t accessor) {
        const auto [entry, is_new] = floats.try_emplace(accessor);
        if (is_new) entry->second = scene.accessors[accessor].read<float>();
        return std::span<const float>(entry->second);
    };
    for (const Channel& channel : clip.channels) {
        if (!scene.playable(clip, channel)) continue;
        const Sampler& sampler = clip.samplers[channel.sampler];
        const Accessor& values = scene.accessors[sampler.output];
        const std::size_t width = channel.path == Path::weights ? scene.curve(sampler).weight_count() : values.width;
        Track track{channel.node,
                    channel.path,
                    sampler.interpolation,
                    width,
                    floats_of(sampler.input),
                    floats_of(sampler.output)};
        if (channel.path == Path::rotation && sampler.interpolation != Interpolation::cubic)
            track.digits = find_digits(document, values, false, cache);
        add(track);
    }
}

void ClipTracks::add_table(const Scene& scene, std::size_t clip) {
    const auto floats_at = [&](std::uint32_t offset, std::uint64_t count) {
        return std::span(reinterpret_cast<const float*>(payload_floats.data() + offset),
                         static_cast<std::size_t>(count));
    };
    const std::uint32_t count = clips::entry_at<clips::TableHeader>(payload_floats, 0).channel_count;
    tracks.reserve(tracks.size() + count);
    for (std::uint32_t i = 0; i < count; ++i) {
        const auto entry = clips::entry_at<clips::ChannelEntry>(payload_floats, clips::channel_offset(i));
        if (entry.listed != 0) continue;
        if (entry.node >= scene.nodes.size())
            throw packing_fault(clip,
                                "a channel refers to " + pointer_to("nodes", entry.node) + ", which does not exist");
        // The two enumerations of each pair are in the same order.
        Track track{entry.node,  static_cast<Path>(entry.property),       static_cast<Interpolation>(entry.easing),
                    entry.width, floats_at(entry.times, entry.key_count), {}};
        if (entry.has_values()) track.values = floats_at(entry.values, entry.key_count * entry.key_floats());
        if (entry.has_values() && lattices[i].step > 0) track.lattice = &lattices[i];
        add(track);
    }
}

}  // namespace cubewarp::runtime
