// The entropy code of a mesh: symbols from alphabets of sixteen, and plain bits.
//
// A payload starts with a few tables of odds. Each of its many models names the table that suits it when it is first
// used, so a small mesh pays for few. A symbol then takes two look-ups and a product, and one that is certain takes no
// bits. The coder itself is rANS, with one 64-bit state and 32-bit words.
#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cassert>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <span>

namespace cubewarp::meshes {

constexpr unsigned symbol_count = 16;
constexpr unsigned odds_bits = 8;
constexpr unsigned all_odds = 1U << odds_bits;

// The state stays from here up to 2^32 times as much. It starts here when writing, and so ends here when reading.
constexpr std::uint64_t least_state = std::uint64_t{1} << 32;

constexpr unsigned table_count_bits = 7;
constexpr unsigned most_tables = 1U << table_count_bits;

// The slots that a table can give a symbol, apart from one symbol that gets all that are left.
constexpr std::array<std::uint8_t, 16> slot_ladder{1, 2, 3, 4, 6, 8, 11, 15, 20, 27, 35, 45, 58, 74, 94, 118};

// Symbol s owns the slots from starts[s] up to starts[s + 1], which may be none.
struct SymbolTable {
    std::array<std::uint8_t, all_odds + 16> owners;  // By slot, with room to be filled sixteen at a time.
    std::array<std::uint16_t, symbol_count + 1> starts;
};

// One kind of symbol in one context.
struct SymbolModel {
    static constexpr std::uint16_t unused = UINT16_MAX;
    std::uint16_t table = unused;  // A writer, which has no tables until the end, keeps its own number here.
};

// A number is coded as its size, which is a symbol, and then plain bits. Numbers wrap round at 32 bits.
constexpr std::uint32_t magnitude_of(std::uint32_t number) {
    return (number >> 31) != 0 ? 0U - number : number;
}

constexpr unsigned size_of(std::uint32_t number) {
    return static_cast<unsigned>(std::bit_width(magnitude_of(number)));
}

// Differences are counted in the order 0, -1, 1, -2 and so on. Those of size n then start at 2^n - 1.
constexpr std::uint32_t folded(std::uint32_t difference) {
    return (difference << 1) ^ (0U - (difference >> 31));
}

constexpr std::uint32_t unfolded(std::uint32_t count) {
    return (count >> 1) ^ (0U - (count & 1));
}

constexpr std::uint64_t low_ones(unsigned count) {
    return (std::uint64_t{1} << count) - 1;
}

// This symbol stands for any size from itself up, and five plain bits say how much more.
constexpr unsigned long_size = symbol_count - 1;
constexpr unsigned long_size_bits = 5;

// Two differences of about the same size share one symbol, which saves time. Their lowest bits are plain, and the
// symbol has the size of what is above those in each, from 0 to 3. The last is followed by a symbol of how much more it
// is.
using Pair = std::array<std::uint32_t, 2>;
constexpr unsigned long_pair_size = 3;
constexpr unsigned most_pair_size = 31;

struct PairModel {
    SymbolModel sizes, excess;
};

// By the size that is expected of the pair.
using PairModels = std::array<PairModel, most_pair_size + 1>;

// With this many, most pairs need no second symbol, and few are so small that the plain bits are wasted.
inline unsigned low_bits_for(unsigned expected) {
    return std::max(expected / 2, 2U) - 2;
}

// About the sum of the sizes of two folded differences, and no more than most_pair_size.
inline unsigned size_of_pair(std::uint32_t first, std::uint32_t second) {
    return static_cast<unsigned>(std::bit_width(((first + 1) * (second + 1)) | 1)) - 1;
}

// Its functions take references, as the encoder's SymbolWriter does, so that one walk can state the order and the
// contexts of the symbols for both. Past the end it reads zeros, so a caller can check once.
class SymbolReader {
  public:
    explicit SymbolReader(std::span<const std::uint8_t> words) : words_(words) {}

    // Reads the first state and the tables, into room for most_tables. Returns false if they cannot be.
    [[nodiscard]] bool start(SymbolTable* tables);

    bool ran_out() const { return position_ > words_.size(); }
    bool has_words_left() const { return position_ < words_.size(); }
    bool is_at_first_state() const { return state_ == least_state; }

    unsigned symbol(SymbolModel& model) {
        if (model.table == SymbolModel::unused) [[unlikely]]
            model.table = static_cast<std::uint16_t>(std::min(bits(size_of(last_table_)), last_table_));
        const SymbolTable& table = tables_[model.table];
        const std::size_t slot = state_ % all_odds;
        const std::size_t found = table.owners[slot];
        const std::size_t start = table.starts[found];
        state_ = (table.starts[found + 1] - start) * (state_ >> odds_bits) + (slot - start);
        refill();
        return static_cast<unsigned>(found);
    }
    void symbol(SymbolModel& model, std::uint8_t& value) { value = static_cast<std::uint8_t>(symbol(model)); }

    // Sets `value`, and returns the size of its difference from `guess`, up to long_size.
    unsigned number(SymbolModel& model, std::uint32_t guess, std::uint32_t& value) {
        const unsigned found = symbol(model);
        unsigned size = found;
        if (found == long_size) [[unlikely]]
            size = std::min(long_size + bits(long_size_bits), 32U);
        value = guess + unfolded(static_cast<std::uint32_t>(low_ones(size)) + bits(size));
        return found;
    }

    // Returns about the sum of their sizes.
    unsigned pair(PairModels& models, unsigned expected, Pair& differences) {
        PairModel& model = models[expected];
        const unsigned low_bits = low_bits_for(expected);
        const unsigned sizes = symbol(model.sizes);
        const std::uint32_t first = half_of_pair(model, sizes % 4, low_bits);
        const std::uint32_t second = half_of_pair(model, sizes / 4, low_bits);
        differences = {unfolded(first), unfolded(second)};
        return size_of_pair(first, second);
    }

  private:
    std::uint32_t half_of_pair(PairModel& model, unsigned size, unsigned low_bits) {
        if (size == long_pair_size) {
            size += symbol(model.excess);
            if (size == long_pair_size + long_size) size += bits(long_size_bits);
            size = std::min(size, 32 - low_bits);
        }
        const unsigned count = size + low_bits;
        return static_cast<std::uint32_t>(low_ones(count) - low_ones(low_bits)) + bits(count);
    }

    std::uint32_t bits(unsigned count) {
        assert(count <= 32);
        const auto value = static_cast<std::uint32_t>(state_ & low_ones(count));
        state_ >>= count;
        refill();
        return value;
    }

    std::uint32_t next_word() {
        std::uint32_t word = 0;
        if (position_ + sizeof word <= words_.size()) std::memcpy(&word, &words_[position_], sizeof word);
        position_ = std::min(position_, words_.size()) + sizeof word;
        return word;
    }

    // A word lasts for about ten symbols, so a branch costs less than always loading one would.
    void refill() {
        if (state_ >> 32 == 0) [[unlikely]]
            state_ = (state_ << 32) | next_word();
    }

    bool read_table(SymbolTable& table);

    std::span<const std::uint8_t> words_;
    std::size_t position_ = 0;
    std::uint64_t state_ = 0;
    const SymbolTable* tables_ = nullptr;
    std::uint32_t last_table_ = 0;
};

}  // namespace cubewarp::meshes
