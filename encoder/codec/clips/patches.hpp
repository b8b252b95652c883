// Finds the keys of a track that are copies of earlier ones: holds, the end of a loop, and repeats of an earlier
// stretch. Identity keys and zeros are patches too, so that they come back exactly.
#pragma once

#include <algorithm>
#include <span>
#include <vector>

#include "decoder/codec/clips/format.hpp"

namespace cubewarp::clips {

// Keys of `width` floats. A rotation's have unit length.
struct KeySpan {
    std::span<const float> floats;
    std::size_t width;
    bool is_rotation;

    std::size_t size() const { return floats.size() / width; }
    std::span<const float> operator[](std::size_t key) const { return floats.subspan(key * width, width); }
};

struct Patches {
    std::vector<Patch> list;
    double drift = 0;  // The furthest that any key lies from the one that it is a copy of, through all copies.
    std::size_t bits = 1;
};

// A repeat may differ from its original by `max_drift`, as a distance between the floats. With 0 none is looked for.
Patches find_patches(const KeySpan& keys, double max_drift);

// Ends with the bit that says that there are no more.
template <class Sink>
void write_patches(Sink& sink, std::span<const Patch> patches, std::size_t key_count, bool is_rotation) {
    std::uint32_t end = 0;
    for (const Patch& patch : patches) {
        sink.flag(true);
        sink.number(patch.first - end, patch_gap_order);
        end = patch.first + patch.length;
        sink.flag(end == key_count);
        if (end != key_count) sink.number(patch.length - 1, patch_length_order);
        const std::array common{1U, patch.first, 0U};
        const auto which = static_cast<unsigned>(
            std::find(common.begin() + (patch.negated ? 1 : 0), common.end(), patch.distance) - common.begin());
        sink.unary(which, 3);
        if (which == common.size()) sink.number(patch.distance - 1, count_order);
        if (is_rotation && which > 0) sink.flag(patch.negated);
    }
    sink.flag(false);
}

}  // namespace cubewarp::clips
