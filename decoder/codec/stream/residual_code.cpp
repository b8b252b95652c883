// No code is stored or trained. Each is derived here, in integers, from a law for the residuals, so that every
// implementation gets the same one. Every number in this file is part of the format: changing one changes the
// bitstream.
#include "decoder/codec/stream/residual_code.hpp"

#include <bit>
#include <cassert>

namespace cubewarp::stream {
namespace {

using Weights = std::array<std::uint32_t, symbol_count>;

// The chance in 256 of each prefix, for geometric values with means of 0.04, 0.1, 0.27, 0.7, 1.8 and 4.7.
constexpr std::array<std::array<std::uint32_t, 4>, 6> prefix_chances{
    {{246, 10, 0, 0}, {233, 23, 0, 0}, {202, 52, 2, 0}, {151, 88, 17, 1}, {91, 97, 56, 11}, {45, 68, 77, 52}}};

// An expectation may be too high or too low, and then it tends to be so on all axes. Hence the law is a mixture of
// three scales, each of which moves the axes together.
Weights weigh_symbols(unsigned code) {
    constexpr std::array<unsigned, 3> first_row{0, 2, 3};  // Of prefix_chances, for each level.
    const auto levels = code_levels[code];
    Weights weights{};
    for (unsigned symbol = 0; symbol < zero_symbol; ++symbol) {
        for (unsigned scale = 0; scale < 3; ++scale) {
            std::uint32_t product = 1;
            for (unsigned axis = 0; axis < 3; ++axis) {
                product *= prefix_chances[first_row[levels[axis]] + scale][(symbol >> (2 * axis)) & 3];
            }
            weights[symbol] += product;
        }
    }
    // The weights above add up to about 3 * 2^24. Three zeros need a symbol of their own only where an order above
    // zero would spend plain bits on them, and runs are likeliest where nothing was expected.
    weights[zero_symbol] = levels[0] == 2 ? 1U << 21 : 0;
    weights[run_symbol] = levels[0] == 0 ? 1U << 22 : 1U << 19;
    weights[escape_symbol] = (levels[0] + levels[1] + levels[2] + 1U) << 18;
    return weights;
}

}  // namespace

std::array<Expectation, activities> make_expectations(Profile profile) {
    const std::array<unsigned, 3> shortfalls = profile.shortfalls();
    const unsigned threshold = profile.damping() + 1;
    std::array<unsigned, 3> shares{};
    std::array<Expectation, activities> expectations{};
    for (Expectation& expectation : expectations) {
        std::array<std::uint8_t, 3> levels{};
        for (std::size_t axis = 0; axis < 3; ++axis) {
            const unsigned order = std::min((std::max(shares[axis], threshold) - threshold) / 2, max_order);
            expectation.orders[axis] = static_cast<std::uint8_t>(order);
            if (order > 0) {
                levels[axis] = 2;
            } else if (shares[axis] > 0) {
                levels[axis] = 1;
            }
        }
        while (code_levels[expectation.code] != levels) ++expectation.code;

        // The next activity has half a bit more. It goes to the axis whose share and shortfall add up to least.
        std::size_t lowest = 0;
        for (std::size_t axis = 1; axis < 3; ++axis) {
            if (shares[axis] + shortfalls[axis] < shares[lowest] + shortfalls[lowest]) lowest = axis;
        }
        ++shares[lowest];
    }
    return expectations;
}

std::array<Codeword, symbol_count> make_code(unsigned code) {
    assert(code < code_count);
    const Weights weights = weigh_symbols(code);

    // Each likely symbol starts with one slot of the table. The one with the most weight for each slot then doubles
    // its share, until the table is full. That comes close to Huffman's lengths, and cannot exceed the longest.
    constexpr unsigned table_size = 1U << max_code_length;
    constexpr std::uint32_t least_weight = 1U << 14;  // A rarer symbol is written as an escape.
    std::array<unsigned, symbol_count> slots{};
    unsigned spare = table_size;
    for (unsigned symbol = 0; symbol < symbol_count; ++symbol) {
        slots[symbol] = weights[symbol] >= least_weight ? 1 : 0;
        spare -= slots[symbol];
    }
    while (spare > 0) {
        unsigned best = 0;
        std::uint32_t most = 0;
        for (unsigned symbol = 0; symbol < symbol_count; ++symbol) {
            if (slots[symbol] == 0 || slots[symbol] > spare) continue;
            const std::uint32_t per_slot = weights[symbol] >> std::countr_zero(slots[symbol]);
            if (per_slot > most) {
                most = per_slot;
                best = symbol;
            }
        }
        spare -= slots[best];
        slots[best] *= 2;
    }

    // Canonical codewords, shortest first. They are reversed because bits are read lowest first.
    std::array<Codeword, symbol_count> codewords{};
    unsigned next = 0;
    for (std::uint16_t length = 1; length <= max_code_length; ++length, next *= 2) {
        for (unsigned symbol = 0; symbol < symbol_count; ++symbol) {
            if (slots[symbol] != table_size >> length) continue;
            unsigned reversed = 0;
            for (unsigned bit = 0; bit < length; ++bit) reversed = 2 * reversed + ((next >> bit) & 1);
            codewords[symbol] = {static_cast<std::uint16_t>(reversed), length};
            ++next;
        }
    }
    return codewords;
}

}  // namespace cubewarp::stream
