// The entropy code for triples of residuals: what its reader and its writer must agree on.
//
// Each of a triple's three values is an Exp-Golomb number, whose order follows from the sizes of earlier triples.
// The three prefixes are joined into one Huffman symbol. So a triple costs one table look-up, axes that grow and
// shrink together share that cost, and a quiet triple takes a single bit.
#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>

namespace cubewarp::stream {

// Three values and a spare, so that a triple is one vector.
constexpr std::size_t triple_lanes = 4;
struct alignas(16) IntTriple : std::array<std::int32_t, triple_lanes> {};

constexpr std::size_t max_triples = 256;  // In one list.

// A value's width is the number of plain bits that it takes, and a triple's size is the sum of its widths.
constexpr unsigned max_order = 10;
constexpr unsigned max_width = 26;
constexpr unsigned max_size = 39;  // A larger one counts as this.

// A triple's activity is the size of the one before it, plus that of a relative.
constexpr unsigned activities = 2 * max_size + 1;

enum class ContextRule : std::uint8_t {
    parent,    // The one at half its index. In a list that runs from coarse to fine, it covers the same time.
    neighbour  // The one two places back.
};

constexpr std::size_t relative_of(std::size_t index, ContextRule context_rule) {
    return context_rule == ContextRule::parent ? index / 2 : index - 2;
}

// Each list starts with three fields of two bits. They say how far its second axis falls short of its first, how far
// its third falls short of its second, and how fast its values shrink from relative to child.
struct Profile {
    static constexpr unsigned bits = 6;
    static constexpr unsigned count = 1U << bits;
    static constexpr std::array<unsigned, 4> gaps{0, 2, 6, 16};  // In half bits.

    unsigned fields = 0;

    constexpr std::array<unsigned, 3> shortfalls() const {
        return {0, gaps[fields & 3], gaps[fields & 3] + gaps[(fields >> 2) & 3]};
    }

    constexpr unsigned damping() const { return fields >> 4; }

    // For the first two triples, which have no past.
    constexpr unsigned initial_activity() const {
        constexpr unsigned first_share = 16;  // In half bits.
        unsigned activity = 0;
        for (const unsigned shortfall : shortfalls()) activity += first_share - std::min(shortfall, first_share);
        return activity;
    }
};

// Each axis has a level: 0 is nearly always zero, 1 is small, and 2 has an order above zero. No axis has a higher
// level than the one before it, which leaves ten cases, and each has its own Huffman code.
constexpr std::array<std::array<std::uint8_t, 3>, 10> code_levels{
    {{0, 0, 0}, {1, 0, 0}, {1, 1, 0}, {1, 1, 1}, {2, 0, 0}, {2, 1, 0}, {2, 1, 1}, {2, 2, 0}, {2, 2, 1}, {2, 2, 2}}};
constexpr unsigned code_count = code_levels.size();

// What the past says of the next triple: the Exp-Golomb order of each axis, and which Huffman code to use.
struct Expectation {
    std::array<std::uint8_t, 3> orders;
    std::uint8_t code;
};

// For each activity.
std::array<Expectation, activities> make_expectations(Profile profile);

// Symbols below 64 hold the three prefixes, two bits each.
constexpr unsigned max_joined_prefix = 3;
constexpr unsigned zero_symbol = 64;    // Three zeros, with no plain bits whatever the orders.
constexpr unsigned run_symbol = 65;     // Many such triples.
constexpr unsigned escape_symbol = 66;  // Longer prefixes, and those too rare to have a codeword.
constexpr unsigned symbol_count = 67;
constexpr unsigned max_code_length = 9;

// A run's length is this plus an Exp-Golomb number. It costs a decoder a missed branch, so short ones do not pay.
constexpr unsigned shortest_run = 8;
constexpr unsigned run_order = 3;

// `bits` is in the order of reading, lowest first. A symbol with no codeword has no length.
struct Codeword {
    std::uint16_t bits;
    std::uint16_t length;
};

// Derives one of the codes from the law of the residuals. It is complete, so any bits start with one codeword.
std::array<Codeword, symbol_count> make_code(unsigned code);

}  // namespace cubewarp::stream
