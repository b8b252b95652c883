#include "encoder/codec/meshes/symbol_tables.hpp"

#include <cmath>
#include <numeric>

namespace cubewarp::meshes {
namespace {

// About what a table takes.
constexpr float table_bits = 35;

// What the model's symbols would take with the odds of its own and the others' together.
float bits_among(const SymbolCounts& model, const SymbolCounts& others) {
    const float whole = rough_log2(model.total + others.total);
    float bits = 0;
    for (unsigned symbol = 0; symbol < symbol_count; ++symbol) {
        if (model.of[symbol] > 0)
            bits += static_cast<float>(model.of[symbol]) * (whole - rough_log2(model.of[symbol] + others.of[symbol]));
    }
    return bits;
}

void add_counts(SymbolCounts& group, const SymbolCounts& model) {
    for (unsigned symbol = 0; symbol < symbol_count; ++symbol) group.add(symbol, model.of[symbol]);
}

// The busiest model goes first, and each joins the group that suits it best, or starts one where that pays.
std::vector<SymbolCounts> group_models(std::span<const SymbolCounts> models, std::vector<std::uint32_t>& by_model) {
    std::vector<std::uint32_t> order(models.size());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::stable_sort(order, std::greater(), [&](std::uint32_t i) { return models[i].total; });
    std::vector<SymbolCounts> groups;
    for (const std::uint32_t i : order) {
        std::size_t best = groups.size();
        float least = groups.size() < most_tables ? bits_among(models[i], {}) + table_bits : HUGE_VALF;
        for (std::size_t group = 0; group < groups.size(); ++group) {
            if (const float bits = bits_among(models[i], groups[group]); bits < least) {
                least = bits;
                best = group;
            }
        }
        if (best == groups.size()) groups.emplace_back();
        add_counts(groups[best], models[i]);
        by_model[i] = static_cast<std::uint32_t>(best);
    }
    return groups;
}

// Every symbol that occurs starts on the lowest rung. Then the one that gains most for each slot that it takes from the
// likeliest climbs a rung, until none gains.
ChosenTable table_for(const SymbolCounts& counts) {
    ChosenTable table;
    table.likeliest = static_cast<unsigned>(std::ranges::max_element(counts.of) - counts.of.begin());
    std::array<std::size_t, symbol_count> rungs{};
    unsigned rest = all_odds;
    for (unsigned symbol = 0; symbol < symbol_count; ++symbol) {
        if (symbol != table.likeliest && counts.of[symbol] > 0) rest -= table.slots[symbol] = slot_ladder[0];
    }
    // The slope of a symbol's bits, half way between two numbers of slots.
    const auto worth = [&](unsigned symbol, unsigned from, unsigned to) {
        return counts.of[symbol] / static_cast<double>(from + to);
    };
    for (;;) {
        unsigned best = table.likeliest;
        double most = 0;
        for (unsigned symbol = 0; symbol < symbol_count; ++symbol) {
            if (table.slots[symbol] == 0 || rungs[symbol] + 1 == slot_ladder.size()) continue;
            const unsigned more = slot_ladder[rungs[symbol] + 1] - table.slots[symbol];
            const double gain = worth(symbol, table.slots[symbol], table.slots[symbol] + more);
            if (more >= rest || gain <= std::max(most, worth(table.likeliest, rest, rest - more))) continue;
            most = gain;
            best = symbol;
        }
        if (best == table.likeliest) break;
        rest += table.slots[best];
        rest -= table.slots[best] = slot_ladder[++rungs[best]];
    }
    table.slots[table.likeliest] = rest;
    std::exclusive_scan(table.slots.begin(), table.slots.end(), table.starts.begin(), 0U);
    return table;
}

}  // namespace

ChosenTables choose_tables(std::span<const SymbolCounts> models) {
    ChosenTables chosen;
    chosen.by_model.resize(models.size());
    for (const SymbolCounts& group : group_models(models, chosen.by_model)) chosen.tables.push_back(table_for(group));
    if (chosen.tables.empty()) chosen.tables.push_back(table_for({}));
    return chosen;
}

}  // namespace cubewarp::meshes
