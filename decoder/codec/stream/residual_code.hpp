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
struct alignas(16) Triple : std::array<std::int32_t, 4> {};

constexpr std::size_t max_triples = 256;  // In one list.

// Which earlier triple, beside the previous one, foretells a triple's size.
enum class Kinship : std::uint8_t {
    parent,    // The one at half its index. In a list that runs from coarse to fine, it covers the same time.
    neighbour  // The one two places back.
};

constexpr std::size_t relative_of(std::size_t index, Kinship kinship) {
    return kinship == Kinship::parent ? index / 2 : index - 2;
}

// A value's width is the number of plain bits that it took. The first two triples have no relative, and use these.
constexpr std::array<unsigned, 3> initial_widths{7, 7, 7};
constexpr unsigned max_order = 12;
constexpr unsigned max_remembered_width = 15;
constexpr unsigned max_width = 26;

// Each list says how fast its values shrink from parent to child.
constexpr unsigned damping_bits = 2;
constexpr unsigned dampings = 1U << damping_bits;

// What is expected of one value. Its activity is twice the previous width plus the relative's.
struct Expectation {
    unsigned order;
    unsigned level;  // 0 is nearly always zero, 1 is small, and 2 has an order above zero.
};

constexpr unsigned activities = 3 * max_remembered_width + 1;

constexpr Expectation expect(unsigned activity, unsigned damping) {
    const unsigned threshold = 2 * damping + 1;
    const unsigned order = std::min((std::max(activity, threshold) - threshold) / 3, max_order);
    return {order, order > 0 ? 2U : activity >= 2 ? 1U : 0U};
}

// The three levels, as digits in base 3, choose a code. The first axis is the lowest digit.
constexpr unsigned code_count = 27;

// Symbols below 64 hold the three prefixes, two bits each.
constexpr unsigned max_joined_prefix = 3;
constexpr unsigned run_symbol = 64;     // Triples of zeros.
constexpr unsigned escape_symbol = 65;  // Longer prefixes.
constexpr unsigned symbol_count = 66;
constexpr unsigned max_code_length = 9;

// A run is its shortest length plus an Exp-Golomb number. Where no axis has an order, zeros are cheap one by one.
struct RunCode {
    unsigned shortest;
    unsigned order;
};

constexpr RunCode run_code(bool has_order) {
    return has_order ? RunCode{1, 0} : RunCode{4, 2};
}

// `bits` is in the order of reading, lowest first.
struct Codeword {
    std::uint16_t bits;
    std::uint16_t length;
};

// Derives one of the codes from the law of the residuals. It is complete, so any bits start with one codeword.
std::array<Codeword, symbol_count> make_code(unsigned code);

}  // namespace cubewarp::stream
