#include "encoder/validate/fallback.hpp"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <vector>

#include "decoder/codec/clips/table.hpp"
#include "decoder/codec/grid.hpp"
#include "decoder/codec/meshes/turns.hpp"

namespace cubewarp {
namespace {

// `tolerance_at` takes a byte's offset. Where it gives zero the bits must be the same, since a word may not be a float.
template <class Number, class Tolerance>
bool nearly_equal(std::span<const std::uint8_t> ours, std::span<const std::uint8_t> theirs, Tolerance tolerance_at) {
    for (std::size_t at = 0; at < ours.size(); at += sizeof(Number)) {
        const std::size_t size = std::min(sizeof(Number), ours.size() - at);
        if (std::memcmp(&ours[at], &theirs[at], size) == 0) continue;
        const double tolerance = tolerance_at(at);
        if (tolerance == 0 || size < sizeof(Number)) return false;
        std::array<Number, 2> pair{};
        std::memcpy(&pair.front(), &ours[at], size);
        std::memcpy(&pair.back(), &theirs[at], size);
        if (!(std::abs(pair[0] - pair[1]) <= tolerance)) return false;
    }
    return true;
}

// By word: whether it is of a rotation that a decoder computes.
std::vector<bool> computed_words(std::span<const std::uint8_t> clip) {
    std::vector<bool> is_computed(clip.size() / sizeof(float));
    for (std::size_t i = 0; i < clips::entry_at<clips::TableHeader>(clip, 0).channel_count; ++i) {
        const auto entry = clips::entry_at<clips::ChannelEntry>(clip, clips::channel_offset(i));
        if (entry.property != clips::Property::rotation || !entry.has_values() ||
            entry.storage >= clips::Storage::exact)
            continue;
        for (std::uint64_t key = 0; key < entry.key_count; ++key) {
            const auto first = static_cast<std::ptrdiff_t>(entry.value_offset() / 4 + key * entry.key_floats());
            std::fill_n(is_computed.begin() + first, entry.width, true);
        }
    }
    return is_computed;
}

}  // namespace

bool is_same_decoding(const PayloadInfo& info, std::span<const std::uint8_t> ours,
                      std::span<const std::uint8_t> theirs) {
    if (info.format == Format::snorm16)
        return nearly_equal<std::int16_t>(ours, theirs, [](std::size_t /*at*/) { return 1.0; });
    const std::vector<bool> is_computed = info.mode == Mode::clip ? computed_words(ours) : std::vector<bool>();
    return nearly_equal<float>(ours, theirs, [&](std::size_t at) {
        return has_digits(info.mode) || (info.mode == Mode::clip && is_computed[at / 4]) ? 2.0 * float_tolerance : 0.0;
    });
}

bool is_same_mesh(std::span<const meshes::PlacedArray> arrays, std::span<const std::uint8_t> ours, std::size_t offset,
                  std::span<const std::uint8_t> theirs) {
    return nearly_equal<float>(ours.subspan(offset, theirs.size()), theirs, [&](std::size_t at) {
        const auto& array = *std::prev(std::ranges::upper_bound(arrays, offset + at, {}, &meshes::PlacedArray::offset));
        const bool is_handedness = (offset + at - array.offset) % array.header.element_size() == 12;
        return array.has_directions() && !is_handedness ? meshes::direction_tolerance : 0.0;
    });
}

}  // namespace cubewarp
