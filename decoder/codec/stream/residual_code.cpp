#include "decoder/codec/stream/residual_code.hpp"

namespace cubewarp::stream {
namespace {

using Weights = std::array<std::uint32_t, symbol_count>;

// The chance in 256 of each prefix, for geometric values with means of 0.04, 0.1, 0.27, 0.7, 1.8 and 4.7.
constexpr std::array<std::array<std::uint32_t, 4>, 6> prefix_chances{
    {{246, 10, 0, 0}, {233, 23, 0, 0}, {202, 52, 2, 0}, {151, 88, 17, 1}, {91, 97, 56, 11}, {45, 68, 77, 52}}};

// An expectation may be too high or too low, and then it tends to be so on all axes. Hence the law is a mixture of
// three scales, each of which moves the axes together.
Weights weigh_symbols(unsigned code) {
    constexpr std::array<unsigned, 3> first_row{0, 2, 3};
    const std::array<unsigned, 3> levels{code % 3, code / 3 % 3, code / 9};
    Weights weights{};
    for (unsigned symbol = 0; symbol < run_symbol; ++symbol) {
        for (unsigned scale = 0; scale < 3; ++scale) {
            std::uint32_t product = 1;
            for (unsigned axis = 0; axis < 3; ++axis) {
                product *= prefix_chances[first_row[levels[axis]] + scale][(symbol >> (2 * axis)) & 3];
            }
            weights[symbol] += product;
        }
    }
    weights[run_symbol] = std::ranges::max(levels) == 2 ? 1U << 21 : 1U << 22;
    weights[escape_symbol] = (levels[0] + levels[1] + levels[2] + 1) << 18;
    return weights;
}

}  // namespace

std::array<Codeword, symbol_count> make_code(unsigned code) {
    const Weights weights = weigh_symbols(code);

    // Every symbol starts with one slot of the table. The one with the most weight for each slot then doubles its
    // share, until the table is full. That comes close to Huffman's lengths, and cannot exceed the longest.
    constexpr unsigned table_size = 1U << max_code_length;
    std::array<unsigned, symbol_count> doublings{};
    for (unsigned spare = table_size - symbol_count; spare > 0;) {
        unsigned best = 0;
        std::int64_t most = -1;
        for (unsigned symbol = 0; symbol < symbol_count; ++symbol) {
            const std::int64_t per_slot = weights[symbol] >> doublings[symbol];
            if ((1U << doublings[symbol]) <= spare && per_slot > most) most = per_slot, best = symbol;
        }
        spare -= 1U << doublings[best]++;
    }

    std::array<Codeword, symbol_count> codewords{};
    unsigned next = 0;
    for (std::uint16_t length = 1; length <= max_code_length; ++length, next *= 2) {
        for (unsigned symbol = 0; symbol < symbol_count; ++symbol) {
            if (max_code_length - doublings[symbol] != length) continue;
            unsigned reversed = 0;
            for (unsigned bit = 0; bit < length; ++bit) reversed = 2 * reversed + ((next >> bit) & 1);
            codewords[symbol] = {static_cast<std::uint16_t>(reversed), length};
            ++next;
        }
    }
    return codewords;
}

}  // namespace cubewarp::stream
