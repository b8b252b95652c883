#include "decoder/codec/clips/finish.hpp"

#include <algorithm>

#include "decoder/codec/clips/format.hpp"
#include "decoder/codec/clips/timeline.hpp"

namespace cubewarp::clips {
namespace {

// Holds are by far the commonest, and have no sign. The patch that closes a loop copies the first key.
void read_origin(stream::BitReader& heads, bool is_rotation, Patch& patch) {
    const unsigned which = heads.fields().unary(3);
    patch.distance = which < 3 ? std::array{1U, patch.first, 0U}[which] : heads.number(count_order) + 1;
    patch.negated = is_rotation && which > 0 && heads.fields().flag();
}

Status read_patches(const ChannelEntry& channel, stream::BitReader& heads, float* first_value) {
    const bool is_rotation = channel.property == Property::rotation;
    std::uint32_t end = 0;
    while (heads.fields().flag()) {
        Patch patch;
        patch.first = end + heads.number(patch_gap_order);
        // Most loops close on their last key, and many holds last to it.
        if (patch.first >= channel.key_count) return Status::bad_data;
        patch.length = heads.fields().flag() ? channel.key_count - patch.first : heads.number(patch_length_order) + 1;
        read_origin(heads, is_rotation, patch);
        if (patch.length > channel.key_count - patch.first || patch.distance > patch.first) return Status::bad_data;
        apply_patch(patch, is_rotation, channel.width, static_cast<std::size_t>(channel.key_floats()), first_value);
        end = patch.first + patch.length;
    }
    return Status::ok;
}

void read_tangents(const ChannelEntry& channel, stream::BitReader& heads, ByteReader& plain, float* values) {
    const bool stored = channel.storage != Storage::constant && heads.fields().flag();
    for (std::size_t key = 0; key < channel.key_count; ++key) {
        for (const std::size_t element : {3 * key, 3 * key + 2}) {
            const std::span tangent(values + element * channel.width, channel.width);
            std::fill(tangent.begin(), tangent.end(), 0.0F);
            if (stored) read_floats(plain, tangent);
        }
    }
}

}  // namespace

Status finish_channel(const ChannelEntry& channel, stream::BitReader& heads, ByteReader& plain, float* values) {
    float* first_value = values + (channel.easing == Easing::cubic ? channel.width : 0);
    if (channel.storage == Storage::curve || channel.storage == Storage::components) {
        if (const Status status = read_patches(channel, heads, first_value); status != Status::ok) return status;
    }
    if (channel.easing == Easing::cubic) read_tangents(channel, heads, plain, values);
    return plain.status();
}

}  // namespace cubewarp::clips
