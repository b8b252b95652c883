#include "encoder/codec/meshes/symbol_writer.hpp"

namespace cubewarp::meshes {
namespace {

// It takes everything in the reverse of the order that it is read in.
class BackwardCoder {
  public:
    // For a symbol that owns this run of 2^total_bits slots.
    void put(std::uint32_t start, unsigned slots, unsigned total_bits) {
        if (total_bits == 0) return;
        if (state_ >> (64 - total_bits) >= slots) {
            words_.push_back(static_cast<std::uint32_t>(state_));
            state_ >>= 32;
        }
        state_ = ((state_ / slots) << total_bits) + state_ % slots + start;
    }

    void put_bits(std::uint32_t value, unsigned count) { put(value, 1, count); }

    void put_table(const ChosenTable& table) {
        for (unsigned symbol = symbol_count; symbol-- > 0;) {
            if (symbol == table.likeliest) continue;
            const unsigned slots = table.slots[symbol];
            if (slots > 0)
                put_bits(static_cast<std::uint32_t>(std::ranges::find(slot_ladder, slots) - slot_ladder.begin()), 4);
            put_bits(slots > 0 ? 1 : 0, 1);
        }
        put_bits(table.likeliest, 4);
    }

    void finish(std::vector<std::uint8_t>& payload) {
        words_.push_back(static_cast<std::uint32_t>(state_));
        words_.push_back(static_cast<std::uint32_t>(state_ >> 32));
        std::ranges::reverse(words_);
        for (const std::uint32_t word : words_) {
            for (unsigned shift = 0; shift < 32; shift += 8)
                payload.push_back(static_cast<std::uint8_t>(word >> shift));
        }
    }

  private:
    std::vector<std::uint32_t> words_;
    std::uint64_t state_ = least_state;
};

}  // namespace

void SymbolWriter::finish(std::vector<std::uint8_t>& payload) const {
    const ChosenTables chosen = choose_tables(counts());
    const auto last_table = static_cast<std::uint32_t>(chosen.tables.size() - 1);
    BackwardCoder coder;
    for (std::size_t i = items_.size(); i-- > 0;) {
        const Item& item = items_[i];
        if (item.plain_bits > 0) {
            coder.put_bits(item.value, item.plain_bits);
            continue;
        }
        const ChosenTable& table = chosen.tables[chosen.by_model[item.model]];
        coder.put(table.starts[item.value], table.slots[item.value], odds_bits);
        if (item.is_models_first) coder.put_bits(chosen.by_model[item.model], size_of(last_table));
    }
    for (std::size_t i = chosen.tables.size(); i-- > 0;) coder.put_table(chosen.tables[i]);
    coder.put_bits(last_table, table_count_bits);
    coder.finish(payload);
}

}  // namespace cubewarp::meshes
