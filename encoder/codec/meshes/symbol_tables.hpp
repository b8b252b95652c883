// Chooses a payload's tables of odds, from how often each of its models had each symbol. Models that are alike share
// one.
#pragma once

#include <vector>

#include "decoder/codec/meshes/symbols.hpp"

namespace cubewarp::meshes {

// A logarithm that is within 0.01, and the same on every machine, so that the choices made with it are too.
inline float rough_log2(std::uint32_t value) {
    const auto bits = std::bit_cast<std::uint32_t>(static_cast<float>(value));
    const float fraction = static_cast<float>(bits & 0x7FFFFF) * 0x1p-23F;
    constexpr float bow = 0.346F;
    return static_cast<float>(static_cast<int>(bits >> 23) - 127) + fraction + bow * fraction * (1 - fraction);
}

struct SymbolCounts {
    std::array<std::uint32_t, symbol_count> of{};
    std::uint32_t total = 0;

    void add(unsigned symbol, std::uint32_t times = 1) {
        of[symbol] += times;
        total += times;
    }

    // For one more. Every symbol counts as seen a quarter of a time already.
    float bits_for(unsigned symbol) const {
        return rough_log2(4 * total + symbol_count) - rough_log2(4 * of[symbol] + 1);
    }
};

struct ChosenTable {
    unsigned likeliest = 0;  // The slots of all the others are on slot_ladder, or none.
    std::array<unsigned, symbol_count> slots{}, starts{};
};

struct ChosenTables {
    std::vector<ChosenTable> tables;  // At least one.
    std::vector<std::uint32_t> by_model;
};

ChosenTables choose_tables(std::span<const SymbolCounts> models);

}  // namespace cubewarp::meshes
