// What a payload of mode CLIP decodes to: a table of its channels, and then their key times and values as floats.
//
// Accessors can read the floats as they read any view. A loader that builds its own clips reads the table too.
#pragma once

#include <cstdint>
#include <cstring>
#include <span>

namespace cubewarp::clips {

enum class Property : std::uint8_t { translation, rotation, scale, weights };
enum class Easing : std::uint8_t { linear, step, cubic };

// How a channel's values were coded. A loader needs to tell only the first two from the rest.
enum class Storage : std::uint8_t {
    absent,      // The payload has none. The channel is listed.
    rest,        // Every key is the node's own value, which the payload does not know. Any tangents are zero.
    constant,    // One value.
    curve,       // Curves of three components each. A rotation is one curve, around a reference.
    components,  // A rotation that turns too far for that: its four components are two curves.
    exact,       // Floats.
    twin,        // Those of an earlier channel.
};

struct TableHeader {
    std::uint32_t zero;  // For the stand-in sampler to read.
    std::uint32_t channel_count, timeline_count;
};

// Offsets are in bytes from the start of the view.
struct ChannelEntry {
    std::uint32_t node;
    Property property;
    Easing easing;
    Storage storage;
    std::uint8_t listed;  // 1 if the clip's JSON has this channel, as its next one.
    std::uint32_t key_count;
    std::uint32_t width;  // Floats in one value.
    std::uint32_t times, values;

    constexpr bool has_values() const { return storage > Storage::rest; }
    // A cubic key is an in-tangent, a value and an out-tangent.
    constexpr std::uint64_t key_floats() const { return std::uint64_t{width} * (easing == Easing::cubic ? 3 : 1); }
    constexpr std::uint64_t value_offset() const {
        return values + (easing == Easing::cubic ? sizeof(float) * width : 0);
    }
};

struct TimelineEntry {
    std::uint32_t key_count, times;
};

static_assert(sizeof(TableHeader) == 12 && sizeof(ChannelEntry) == 24 && sizeof(TimelineEntry) == 8);

constexpr std::uint64_t channel_offset(std::uint64_t index) {
    return sizeof(TableHeader) + index * sizeof(ChannelEntry);
}

constexpr std::uint64_t timeline_offset(const TableHeader& header, std::uint64_t index) {
    return channel_offset(header.channel_count) + index * sizeof(TimelineEntry);
}

// The bytes must hold it.
template <class Entry>
Entry entry_at(std::span<const std::uint8_t> decoded, std::uint64_t offset) {
    Entry entry;
    std::memcpy(&entry, &decoded[static_cast<std::size_t>(offset)], sizeof entry);
    return entry;
}

}  // namespace cubewarp::clips
