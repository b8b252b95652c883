// The counterparts of SymbolReader: one that writes, and one that only counts what writing would take.
#pragma once

#include <cstdint>
#include <stdexcept>
#include <vector>

#include "decoder/codec/meshes/symbols.hpp"

namespace cubewarp::meshes {

// A walk refuses only what the encoder must never ask of it.
inline void require(bool was_coded) {
    if (!was_coded) throw std::logic_error("a mesh was written against the rules of its format");
}

// `Sink` has put(start, slots, total_bits), for a symbol that owns that run of 2^total_bits slots.
template <class Sink>
class SymbolSink {
  public:
    void symbol(SymbolModel& model, std::uint8_t value) {
        sink().put(model.start(value), model.slots(value), odds_bits);
        model.learn(value);
    }

    unsigned number(SymbolModel& model, std::uint32_t guess, std::uint32_t value) {
        const std::uint32_t difference = value - guess;
        const unsigned count = size_of(difference);
        const unsigned size = std::min(count, long_size);
        symbol(model, static_cast<std::uint8_t>(size));
        if (size == long_size) sink().put(count - long_size, 1, long_size_bits);
        const unsigned plain_bits = std::min(count, 31U);
        const std::uint32_t plain = magnitude_of(difference) << 1 | difference >> 31;
        if (count > 0) sink().put(plain & ((1U << plain_bits) - 1), 1, plain_bits);
        return size;
    }

  private:
    Sink& sink() { return static_cast<Sink&>(*this); }
};

class SymbolWriter : public SymbolSink<SymbolWriter> {
  public:
    void put(std::uint32_t start, unsigned slots, unsigned total_bits) {
        runs_.push_back({start, static_cast<std::uint16_t>(slots), static_cast<std::uint8_t>(total_bits)});
    }

    // Appends the words. rANS writes the last symbol first, so none can be written before all are known.
    void finish(std::vector<std::uint8_t>& payload) const;

  private:
    struct Run {
        std::uint32_t start;
        std::uint16_t slots;
        std::uint8_t total_bits;
    };

    std::vector<Run> runs_;
};

class SymbolPricer : public SymbolSink<SymbolPricer> {
  public:
    void put(std::uint32_t start, unsigned slots, unsigned total_bits);

    double bits = 0;
};

// A logarithm that is within 0.01, and the same on every machine, so that the choices made with it are too.
inline float rough_log2(std::uint32_t value) {
    const auto bits = std::bit_cast<std::uint32_t>(static_cast<float>(value));
    const float fraction = static_cast<float>(bits & 0x7FFFFF) * 0x1p-23F;
    constexpr float bow = 0.346F;
    return static_cast<float>(static_cast<int>(bits >> 23) - 127) + fraction + bow * fraction * (1 - fraction);
}

// What the symbol would take now.
inline float bits_for(const SymbolModel& model, unsigned symbol) {
    return odds_bits - rough_log2(model.slots(symbol));
}

inline void SymbolPricer::put(std::uint32_t /*start*/, unsigned slots, unsigned total_bits) {
    bits += static_cast<float>(total_bits) - rough_log2(slots);
}

}  // namespace cubewarp::meshes
