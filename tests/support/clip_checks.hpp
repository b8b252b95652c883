// What must hold of mode CLIP, for the property tests and the fuzzers. Each check returns what is wrong, or nothing.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstring>
#include <deque>
#include <functional>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include <cubewarp/codec.hpp>

#include "decoder/math/angles.hpp"
#include "encoder/codec/clips/write_clip.hpp"

namespace cubewarp::test {

inline clips::ChannelEntry clip_entry(std::span<const std::uint8_t> decoded, std::size_t channel) {
    return clips::entry_at<clips::ChannelEntry>(decoded, clips::channel_offset(channel));
}

inline std::vector<float> clip_floats(std::span<const std::uint8_t> decoded, std::uint64_t offset, std::size_t count) {
    std::vector<float> floats(count);
    std::memcpy(floats.data(), decoded.subspan(offset, count * sizeof(float)).data(), count * sizeof(float));
    return floats;
}

inline bool owns_values(const clips::ChannelEntry& entry) {
    return entry.has_values() && entry.storage != clips::Storage::twin;
}

// Whatever a decoder computes is finite, and its rotations have unit length.
inline std::string computed_values_fault(std::span<const std::uint8_t> decoded, const clips::ChannelEntry& entry) {
    for (std::size_t key = 0; key < entry.key_count; ++key) {
        double squares = 0;
        for (const double x :
             clip_floats(decoded, entry.value_offset() + key * entry.key_floats() * sizeof(float), entry.width))
            squares += x * x;
        if (!std::isfinite(squares)) return "a value is not finite";
        if (entry.property == clips::Property::rotation && std::abs(squares - 1) > 1e-5)
            return "a rotation is not of unit length";
    }
    return "";
}

// Loaders follow the table of any payload that decodes, without looking again. So its parts must tile the bytes.
inline std::string clip_table_fault(std::span<const std::uint8_t> decoded) {
    const auto header = clips::entry_at<clips::TableHeader>(decoded, 0);
    std::uint64_t end = timeline_offset(header, header.timeline_count);
    if (header.zero != 0 || end > decoded.size()) return "the head is wrong";
    for (std::uint32_t i = 0; i < header.timeline_count; ++i) {
        const auto timeline = clips::entry_at<clips::TimelineEntry>(decoded, timeline_offset(header, i));
        if (timeline.times != end || timeline.key_count == 0) return "a timeline is out of place";
        end += timeline.key_count * sizeof(float);
    }
    const std::uint64_t times_end = end;
    for (std::uint32_t i = 0; i < header.channel_count; ++i) {
        const clips::ChannelEntry entry = clip_entry(decoded, i);
        if (entry.property > clips::Property::weights || entry.easing > clips::Easing::cubic ||
            entry.storage > clips::Storage::twin || entry.listed > 1)
            return "a channel is of no known kind";
        if (entry.storage == clips::Storage::absent) continue;
        if (entry.key_count == 0 || entry.width == 0 || entry.times + entry.key_count * sizeof(float) > times_end)
            return "a channel's times are out of place";
        const std::uint64_t size = entry.has_values() ? entry.key_count * entry.key_floats() * sizeof(float) : 0;
        if (owns_values(entry) && entry.values != std::exchange(end, end + size)) return "values are out of place";
        if (entry.values + size > std::min<std::uint64_t>(end, decoded.size())) return "values end too late";
        if (!owns_values(entry) || entry.storage == clips::Storage::exact) continue;
        if (std::string fault = computed_values_fault(decoded, entry); !fault.empty()) return fault;
    }
    return end == decoded.size() ? "" : "the parts do not fill the bytes";
}

// A clip that is built channel by channel, and then compared with what its payload decodes to.
class ClipTrip {
  public:
    // The bound is in radians for a rotation, for each weight by itself, and otherwise a distance.
    clips::Storage add(std::uint32_t node, bool listed, clips::SourceKeys source, std::vector<float> times,
                       double bound) {
        clips::FittedKeys fitted = clips::KeyFitter(source).fit(bound);
        const Track& track = tracks_.emplace_back(Track{std::move(source), std::move(fitted), std::move(times), bound});
        channels_.push_back({node, listed, &track.source, &track.fitted, track.times});
        track_of_.push_back(&track);
        return track.fitted.storage;
    }

    void add_twin(std::uint32_t node, std::size_t channel) {
        channels_.push_back(channels_[channel]);
        channels_.back().node = node;
        track_of_.push_back(track_of_[channel]);
    }

    void add_absent() {
        channels_.push_back({.listed = true});
        track_of_.push_back(nullptr);
    }

    std::size_t size() const { return channels_.size(); }
    std::vector<std::uint8_t> payload() const { return clips::write_clip(channels_); }

    std::string fault_in(std::span<const std::uint8_t> bytes) const {
        PayloadInfo info;
        if (inspect_payload(bytes, info) != Status::ok) return "the header is refused";
        std::vector<std::uint8_t> decoded(info.decoded_size);
        if (const Status status = decode_payload(bytes, decoded); status != Status::ok) return describe(status);
        if (std::string fault = clip_table_fault(decoded); !fault.empty()) return fault;
        if (clips::entry_at<clips::TableHeader>(decoded, 0).channel_count != size()) return "channels are missing";
        for (std::size_t i = 0; i < size(); ++i) {
            if (std::string fault = channel_fault(decoded, i); !fault.empty())
                return "channel " + std::to_string(i) + ": " + fault;
        }
        return "";
    }

  private:
    struct Track {
        clips::SourceKeys source;
        clips::FittedKeys fitted;
        std::vector<float> times;
        double bound;
    };
    using Key = std::span<const float>;

    // The clip's first and last time, which a channel that does not move has in place of its own.
    std::vector<float> ends() const {
        std::vector<float> times{HUGE_VALF, -HUGE_VALF};
        for (const Track& track : tracks_)
            times = {std::min(times[0], track.times.front()), std::max(times[1], track.times.back())};
        if (times[0] == times[1]) times.pop_back();
        return times;
    }

    std::string channel_fault(std::span<const std::uint8_t> decoded, std::size_t channel) const {
        const clips::ChannelEntry entry = clip_entry(decoded, channel);
        if ((entry.listed != 0) != channels_[channel].listed) return "it is wrongly listed";
        if (track_of_[channel] == nullptr) return entry.storage == clips::Storage::absent ? "" : "it is not absent";
        const Track& track = *track_of_[channel];
        const clips::SourceKeys& source = track.source;
        if (entry.node != channels_[channel].node || entry.property != source.property ||
            entry.easing != source.easing || entry.width != source.width)
            return "it has another target or kind";
        const bool moves = track.fitted.storage > clips::Storage::constant;
        if (clip_floats(decoded, entry.times, entry.key_count) != (moves ? track.times : ends()))
            return "its times differ";

        std::vector<float> values;
        std::vector<float> tangents;
        for (std::size_t key = 0; key < track.times.size(); ++key) {
            const std::size_t start =
                entry.values + std::min<std::size_t>(key, entry.key_count - 1) * entry.key_floats() * sizeof(float);
            const auto append = [&](std::vector<float>& list, std::size_t element) {
                for (const float x : clip_floats(decoded, start + element * entry.width * sizeof(float), entry.width))
                    list.push_back(x);
            };
            if (!entry.has_values()) {
                values.insert(values.end(), source.rest.begin(), source.rest.end());
                tangents.resize(source.tangents.size());
                continue;
            }
            const bool is_cubic = entry.easing == clips::Easing::cubic;
            append(values, is_cubic ? 1 : 0);
            for (std::size_t element = 0; is_cubic && element < 3; element += 2) append(tangents, element);
        }
        if (tangents != source.tangents) return "its tangents differ";
        if (values != track.fitted.values) return "it is not what the encoder expected";
        for (std::size_t key = 0; key < track.times.size(); ++key) {
            if (std::string fault = key_fault(track, values, key); !fault.empty())
                return "key " + std::to_string(key) + " " + fault;
        }
        return "";
    }

    static Vec4 unit_of(Key key) { return scalar::normalise({key[0], key[1], key[2], key[3]}); }

    static double miss_between(Key a, Key b, clips::Property property) {
        if (property == clips::Property::rotation) return rotation_degrees(unit_of(a), unit_of(b)) / degrees_per_radian;
        double miss = 0;
        for (std::size_t k = 0; k < a.size(); ++k) {
            const double difference = std::abs(double{a[k]} - b[k]);
            miss = property == clips::Property::weights ? std::max(miss, difference) : std::hypot(miss, difference);
        }
        return miss;
    }

    static std::string key_fault(const Track& track, Key values, std::size_t key) {
        const clips::SourceKeys& source = track.source;
        const bool turns = source.property == clips::Property::rotation;
        const auto before = [&](std::size_t i) { return Key(source.values).subspan(i * source.width, source.width); };
        const auto after = [&](std::size_t i) { return values.subspan(i * source.width, source.width); };
        const auto same = [&](Key a, Key b) {
            return std::ranges::equal(a, b) || (turns && std::ranges::equal(a, b, {}, {}, std::negate()));
        };
        const auto is_zero = [&](Key value) {
            return std::ranges::all_of(value.first(turns ? 3 : source.width), [](float x) { return x == 0; });
        };
        // The allowance is for this function's own rounding.
        if (!(miss_between(before(key), after(key), source.property) <= track.bound * (1 + 1e-12) + 1e-14))
            return "is outside the bound";
        if (is_zero(before(key)) && !is_zero(after(key))) return "is no longer zero, or the identity";
        const std::size_t next = (key + 1) % track.times.size();
        if (same(before(key), before(next)) && !same(after(key), after(next)))
            return next > 0 ? "is no longer held" : "no longer closes the loop";
        if (!turns || track.fitted.storage == clips::Storage::exact) return "";
        if (source.easing == clips::Easing::cubic && dot(unit_of(before(key)), unit_of(after(key))) < 0)
            return "has changed its sign";
        if (source.easing == clips::Easing::linear && next > 0 && dot(unit_of(after(key)), unit_of(after(next))) < 0)
            return "is followed by a sign flip";
        return "";
    }

    std::deque<Track> tracks_;  // Its elements never move.
    std::vector<clips::ClipChannel> channels_;
    std::vector<const Track*> track_of_;  // By channel.
};

}  // namespace cubewarp::test
