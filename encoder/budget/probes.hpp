// The inner loops of the pose model, in SIMD. Every instruction set gives the same numbers.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "encoder/support/key_pricer.hpp"

namespace cubewarp {

// A vector at each sample time: groups of times, with an array for each component, padded with zeros.
constexpr std::size_t series_group = 16;
using Series = std::vector<std::array<std::array<float, series_group>, 3>>;

struct Probe {
    Series position, error;
};

// Both are sums over probes and times, of errors as fractions of the limit.
struct Penalty {
    double soft = 0;    // Of their 16th powers, which all but ignores the small ones.
    double excess = 0;  // Of how far their squares are over 1.
};

// What a small change v adds to the error of a probe at r from its origin: v x r, v itself, or v times r on each axis.
enum class Effect : std::uint8_t { turn, shift, stretch };

void apply_change(std::span<Probe> probes, Effect effect, const Series& origin, const Series& change);
Penalty penalty_after_change(std::span<const Probe> probes, Effect effect, const Series& origin, const Series& change,
                             double limit);

double largest_error(std::span<const Probe> probes);

// A probe at one time, in fractions of the limit.
struct ProbeAtKey {
    std::array<float, 3> offset, error;  // From the origin, and without the track whose key is priced.
};

// Bits for each unit of a Penalty.
struct PenaltyRates {
    float soft = 0, excess = 0;

    double price(const Penalty& penalty) const { return soft * penalty.soft + excess * penalty.excess; }
};

// Adds the price of each of the changes, which turn or shift.
void add_prices(std::span<const ProbeAtKey> probes, Effect effect, const KeyErrors& changes, PenaltyRates rates,
                Prices& prices);

}  // namespace cubewarp
