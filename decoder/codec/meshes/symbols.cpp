#include "decoder/codec/meshes/symbols.hpp"

namespace cubewarp::meshes {

SymbolModel SymbolModel::weighted(const std::array<unsigned, symbol_count>& weights, unsigned age) {
    unsigned total = 0;
    for (const unsigned weight : weights) total += weight;
    SymbolModel model;
    unsigned below = 0;
    for (unsigned symbol = 0; symbol <= symbol_count; ++symbol) {
        model.starts_[symbol] = static_cast<std::uint16_t>(symbol + below * (all_odds - symbol_count) / total);
        if (symbol < symbol_count) below += weights[symbol];
    }
    model.age_ = static_cast<std::uint16_t>(age);
    return model;
}

SymbolModel SymbolModel::even(unsigned used) {
    assert(used >= 1 && used <= symbol_count);
    std::array<unsigned, symbol_count> weights{};
    std::fill_n(weights.begin(), used, 1);
    // It moves by a quarter at first.
    return weighted(weights, 2);
}

SymbolModel SymbolModel::peaked(unsigned likeliest) {
    // By distance from the peak. A guess that is far off is soon unlearnt, since no symbol starts very unlikely.
    constexpr std::array<std::uint8_t, 6> slope{64, 48, 24, 10, 4, 1};
    std::array<unsigned, symbol_count> weights;
    for (unsigned symbol = 0; symbol < symbol_count; ++symbol) {
        const unsigned distance = symbol < likeliest ? likeliest - symbol : symbol - likeliest;
        weights[symbol] = slope[std::min<std::size_t>(distance, slope.size() - 1)];
    }
    // It knows something already, and moves by an eighth.
    return weighted(weights, 4);
}

}  // namespace cubewarp::meshes
