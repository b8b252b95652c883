// The entropy code of a mesh: symbols from alphabets of sixteen, whose odds are learnt while they are coded.
//
// Learning costs no table, which a small mesh could not afford, and lets a symbol that is nearly certain cost nearly
// nothing. The coder itself is rANS, with one 64-bit state and 32-bit words.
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
constexpr unsigned odds_bits = 15;
constexpr unsigned all_odds = 1U << odds_bits;

// The state stays from here up to 2^32 times as much. It starts here when writing, and so ends here when reading.
constexpr std::uint64_t least_state = std::uint64_t{1} << 31;

// Symbol s owns the slots from start(s) up to start(s + 1), and always has at least one.
class SymbolModel {
  public:
    // The first `used` symbols are equally likely.
    static SymbolModel even(unsigned used);
    // The odds fall away on both sides of one symbol.
    static SymbolModel peaked(unsigned likeliest);

    unsigned start(unsigned symbol) const { return starts_[symbol]; }
    unsigned slots(unsigned symbol) const { return starts_[symbol + 1] - starts_[symbol]; }

    // Compares four starts in each 64-bit word, which needs no SIMD and no branch.
    unsigned symbol_at(unsigned slot) const {
        constexpr std::uint64_t ones = 0x0001000100010001;
        constexpr std::uint64_t tops = ones << odds_bits;
        std::array<std::uint64_t, symbol_count / 4> words;
        std::memcpy(&words, &starts_, sizeof words);
        const std::uint64_t slots = (slot * ones) | tops;
        const auto reached = [&](std::size_t i) { return ((slots - words[i]) & tops) >> odds_bits; };
        return static_cast<unsigned>(((reached(0) + reached(1) + (reached(2) + reached(3))) * ones) >> 48) - 1;
    }

    // Moves every start some of the way to where it would be if this symbol were certain.
    void learn(unsigned symbol) {
        assert(symbol < symbol_count);
        const int shift = grow_older();
        Starts starts;
        std::memcpy(&starts, &starts_, sizeof starts);
        const Starts& goal = certain[symbol];
        for (unsigned i = 0; i < symbol_count; ++i) {
            const auto gap = static_cast<std::int16_t>(goal[i] - starts[i]);
            starts[i] = static_cast<std::int16_t>(starts[i] + (gap >> shift));
        }
        std::memcpy(&starts_, &starts, sizeof starts);
    }

    // These two let a reader learn with vectors. Only the last start, which never moves, is too large for a short.
    std::int16_t* starts() { return reinterpret_cast<std::int16_t*>(starts_.data()); }

    // Returns how often to halve the way that the starts move now. A young model moves far, as an average of few
    // samples would.
    int grow_older() {
        const unsigned age = age_;
        age_ = static_cast<std::uint16_t>(std::min(age + 1, oldest));
        return static_cast<int>(std::bit_width(age | 1)) & 7;
    }

  private:
    using Starts = std::array<std::int16_t, symbol_count>;

    // From this age on a model moves by 1/128.
    static constexpr unsigned oldest = 64;

    // By symbol: the starts that leave every other symbol one slot.
    static constexpr auto certain = [] {
        std::array<Starts, symbol_count> rows{};
        for (unsigned symbol = 0; symbol < symbol_count; ++symbol) {
            for (unsigned i = 0; i < symbol_count; ++i)
                rows[symbol][i] = static_cast<std::int16_t>(i <= symbol ? i : all_odds - symbol_count + i);
        }
        return rows;
    }();

    static SymbolModel weighted(const std::array<unsigned, symbol_count>& weights, unsigned age);

    std::array<std::uint16_t, symbol_count + 1> starts_;
    std::uint16_t age_;
};

// A number is coded as its size, which is a symbol, and then plain bits. Numbers wrap round at 32 bits.
constexpr std::uint32_t magnitude_of(std::uint32_t number) {
    return (number >> 31) != 0 ? 0U - number : number;
}

constexpr unsigned size_of(std::uint32_t number) {
    return static_cast<unsigned>(std::bit_width(magnitude_of(number)));
}

// This symbol stands for any size from itself up, and five plain bits say how much more.
constexpr unsigned long_size = symbol_count - 1;
constexpr unsigned long_size_bits = 5;

// The state of the coder, and the words that refill it. Past the end it reads zeros, so a caller can check once.
class SymbolStream {
  public:
    explicit SymbolStream(std::span<const std::uint8_t> words) : words_(words) {
        state_ = next_word();
        state_ = (state_ << 32) | next_word();
    }

    bool ran_out() const { return position_ > words_.size(); }
    bool has_words_left() const { return position_ < words_.size(); }
    bool is_state_in_range() const { return state_ >= least_state && state_ < least_state << 32; }
    bool is_at_first_state() const { return state_ == least_state; }

    // The next symbol is the one that owns this slot.
    unsigned slot() const { return state_ & (all_odds - 1); }

    void take(const SymbolModel& model, unsigned symbol) {
        state_ = model.slots(symbol) * (state_ >> odds_bits) + (slot() - model.start(symbol));
        refill();
    }

    std::uint32_t bits(unsigned count) {
        assert(count <= 31);
        const std::uint32_t value = static_cast<std::uint32_t>(state_) & ((1U << count) - 1);
        state_ >>= count;
        refill();
        return value;
    }

  private:
    std::uint32_t next_word() {
        std::uint32_t word = 0;
        if (position_ + sizeof word <= words_.size()) std::memcpy(&word, &words_[position_], sizeof word);
        position_ = std::min(position_, words_.size()) + sizeof word;
        return word;
    }

    // A word lasts for about twenty symbols, so a branch costs less than always loading one would.
    void refill() {
        if (state_ < least_state) [[unlikely]]
            state_ = (state_ << 32) | next_word();
    }

    std::span<const std::uint8_t> words_;
    std::size_t position_ = 0;
    std::uint64_t state_ = 0;
};

}  // namespace cubewarp::meshes
