#include "decoder/codec/meshes/symbols.hpp"

namespace cubewarp::meshes {

bool SymbolReader::start(SymbolTable* tables) {
    state_ = next_word();
    state_ = (state_ << 32) | next_word();
    if (state_ < least_state) return false;
    tables_ = tables;
    last_table_ = bits(table_count_bits);
    for (std::uint32_t i = 0; i <= last_table_; ++i) {
        if (!read_table(tables[i])) return false;
    }
    return true;
}

bool SymbolReader::read_table(SymbolTable& table) {
    const unsigned likeliest = bits(4);
    std::array<unsigned, symbol_count> slots;
    unsigned taken = 0;
    for (unsigned symbol = 0; symbol < symbol_count; ++symbol) {
        slots[symbol] = symbol != likeliest && bits(1) != 0 ? slot_ladder[bits(4)] : 0;
        taken += slots[symbol];
    }
    if (taken >= all_odds) return false;
    slots[likeliest] = all_odds - taken;

    table.starts[0] = 0;
    for (unsigned symbol = 0; symbol < symbol_count; ++symbol) {
        const unsigned end = table.starts[symbol] + slots[symbol];
        for (unsigned slot = table.starts[symbol]; slot < end; slot += 16)
            std::memset(&table.owners[slot], static_cast<int>(symbol), 16);
        table.starts[symbol + 1] = static_cast<std::uint16_t>(end);
    }
    return true;
}

}  // namespace cubewarp::meshes
