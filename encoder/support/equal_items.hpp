// Finds the equal items of a long list in linear time, without copying any.
#pragma once

#include <bit>
#include <cstdint>
#include <span>
#include <vector>

namespace cubewarp {

inline std::uint64_t mix_hash(std::uint64_t hash, std::span<const std::uint32_t> words) {
    // An odd number with no pattern in its bits: 2^64 over the golden ratio.
    constexpr std::uint64_t scrambler = 0x9E3779B97F4A7C15;
    for (const std::uint32_t word : words) hash = (std::rotl(hash, 23) ^ word) * scrambler;
    return hash;
}

// A set of indices into the caller's list.
class IndexSet {
  public:
    static constexpr std::uint32_t absent = UINT32_MAX;

    // At most two thirds full, which keeps the runs of full slots short.
    explicit IndexSet(std::size_t most_items) : slots_(std::bit_ceil(most_items + most_items / 2 + 2), absent) {}

    // The slot that holds an index which `matches`, or else the absent one where such an index belongs.
    template <class Matches>
    std::uint32_t& slot_for(std::uint64_t hash, Matches matches) {
        const std::size_t mask = slots_.size() - 1;
        auto at = static_cast<std::size_t>(hash >> std::countl_zero(std::uint64_t{mask}));
        while (slots_[at] != absent && !matches(slots_[at])) at = (at + 1) & mask;
        return slots_[at];
    }

  private:
    std::vector<std::uint32_t> slots_;
};

// For each item, the index of the first that equals it.
template <class Hash, class Equal>
std::vector<std::uint32_t> first_equals(std::size_t count, Hash hash_of, Equal are_equal) {
    IndexSet firsts(count);
    std::vector<std::uint32_t> found(count);
    for (std::uint32_t item = 0; item < count; ++item) {
        std::uint32_t& first =
            firsts.slot_for(hash_of(item), [&](std::uint32_t other) { return are_equal(other, item); });
        if (first == IndexSet::absent) first = item;
        found[item] = first;
    }
    return found;
}

}  // namespace cubewarp
