// The counterparts of SymbolReader: one that writes, and one that only counts what writing would take.
#pragma once

#include <cstdint>
#include <stdexcept>
#include <vector>

#include "encoder/codec/meshes/symbol_tables.hpp"

namespace cubewarp::meshes {

// A walk refuses only what the encoder must never ask of it.
inline void require(bool was_coded) {
    if (!was_coded) throw std::logic_error("a mesh was written against the rules of its format");
}

// `Sink` has put_symbol(model, value) and put_bits(value, count). The models must start unused.
template <class Sink>
class SymbolSink {
  public:
    void symbol(SymbolModel& model, std::uint8_t value) {
        if (model.table == SymbolModel::unused) {
            model.table = static_cast<std::uint16_t>(counts_.size());
            counts_.emplace_back();
        }
        sink().put_symbol(model, value);
        counts_[model.table].add(value);
    }

    unsigned number(SymbolModel& model, std::uint32_t guess, std::uint32_t value) {
        const unsigned size = size_of(value - guess);
        put_size(model, size);
        sink().put_bits(folded(value - guess) - static_cast<std::uint32_t>(low_ones(size)), size);
        return std::min(size, long_size);
    }

    unsigned pair(PairModels& models, unsigned expected, const Pair& differences) {
        assert(expected <= most_pair_size);
        PairModel& model = models[expected];
        const unsigned low_bits = low_bits_for(expected);
        const Pair counts{folded(differences[0]), folded(differences[1])};
        const std::array sizes{size_of(unfolded(counts[0] >> low_bits)), size_of(unfolded(counts[1] >> low_bits))};
        symbol(model.sizes,
               static_cast<std::uint8_t>(std::min(sizes[0], long_pair_size) + 4 * std::min(sizes[1], long_pair_size)));
        for (std::size_t k = 0; k < 2; ++k) {
            if (sizes[k] >= long_pair_size) put_size(model.excess, sizes[k] - long_pair_size);
            sink().put_bits(counts[k] - static_cast<std::uint32_t>(low_ones(sizes[k]) << low_bits),
                            sizes[k] + low_bits);
        }
        return size_of_pair(counts[0], counts[1]);
    }

    // What the symbol would take, by those that the model has had so far.
    float bits_for(const SymbolModel& model, unsigned value) const {
        return (model.table != SymbolModel::unused ? counts_[model.table] : no_counts).bits_for(value);
    }

  protected:
    // Of each model, in the order of their first use.
    const std::vector<SymbolCounts>& counts() const { return counts_; }

  private:
    static constexpr SymbolCounts no_counts{};

    Sink& sink() { return static_cast<Sink&>(*this); }

    void put_size(SymbolModel& model, unsigned size) {
        symbol(model, static_cast<std::uint8_t>(std::min(size, long_size)));
        if (size >= long_size) sink().put_bits(size - long_size, long_size_bits);
    }

    std::vector<SymbolCounts> counts_;
};

class SymbolWriter : public SymbolSink<SymbolWriter> {
  public:
    void put_symbol(const SymbolModel& model, std::uint8_t value) {
        items_.push_back({value, model.table, 0, counts()[model.table].total == 0});
    }
    void put_bits(std::uint32_t value, unsigned count) {
        if (count > 0) items_.push_back({value, 0, static_cast<std::uint8_t>(count), false});
    }

    // Appends the words. The tables depend on all the symbols, and rANS writes the last first.
    void finish(std::vector<std::uint8_t>& payload) const;

  private:
    struct Item {
        std::uint32_t value;
        std::uint16_t model;
        std::uint8_t plain_bits;  // With none, it is a symbol.
        bool is_models_first;
    };

    std::vector<Item> items_;
};

class SymbolPricer : public SymbolSink<SymbolPricer> {
  public:
    void put_symbol(const SymbolModel& model, std::uint8_t value) { bits += bits_for(model, value); }
    void put_bits(std::uint32_t /*value*/, unsigned count) { bits += count; }

    double bits = 0;
};

}  // namespace cubewarp::meshes
