#include "encoder/codec/clips/write_timeline.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <numeric>
#include <optional>
#include <set>

#include "decoder/codec/clips/format.hpp"

namespace cubewarp::clips {
namespace {

// Every number must have an Exp-Golomb code.
constexpr double largest_number = 1 << 27;

struct Clock {
    std::uint32_t numerator, denominator;  // The seconds in one tick.

    friend auto operator<=>(const Clock&, const Clock&) = default;  // NOLINT(modernize-use-nullptr)
};

struct Ticks {
    Clock clock;
    std::vector<std::uint32_t> ticks;
    std::vector<std::int32_t> changes;  // In the correction, at each key.
    unsigned order = 0;
};

// Exporters count frames at a whole rate or a television's, or add up a step that was written with few digits.
std::set<Clock> likely_clocks(std::span<const float> times) {
    std::set<Clock> clocks{{1, 24}, {1, 30}, {1, 120}, {1, 1000}, {1001, 30000}, {1001, 24000}};
    const auto add = [&](double numerator, double denominator) {
        if (!(numerator >= 1 && numerator < largest_number && denominator >= 1 && denominator < largest_number)) return;
        const auto top = static_cast<std::uint32_t>(numerator);
        const auto bottom = static_cast<std::uint32_t>(denominator);
        clocks.insert({top / std::gcd(top, bottom), bottom / std::gcd(top, bottom)});
    };
    double shortest = HUGE_VAL;
    for (std::size_t key = 1; key < times.size(); ++key) {
        if (times[key] > times[key - 1]) shortest = std::min(shortest, double{times[key]} - times[key - 1]);
    }
    const double span = double{times.back()} - times.front();
    // The whole span gives the step far more digits than one gap does.
    for (const double step : {shortest, span / std::floor(span / shortest + 0.5)}) {
        add(1, std::floor(1 / step + 0.5));
        for (const double unit : {1e2, 1e4, 1e5, 1e6, 1e7, 1e8}) add(std::floor(step * unit + 0.5), unit);
    }
    return clocks;
}

std::optional<Ticks> count_ticks(std::span<const float> times, const Clock& clock) {
    Ticks counted{clock, {}, {}};
    std::int64_t correction = 0;
    double sum_of_widths = 0;
    for (const float time : times) {
        const double tick = std::floor(double{time} * clock.denominator / clock.numerator + 0.5);
        if (!(tick >= (counted.ticks.empty() ? 0 : counted.ticks.back()) && tick < largest_number)) return std::nullopt;
        counted.ticks.push_back(static_cast<std::uint32_t>(tick));
        const float expected = time_of(counted.ticks.back(), clock.numerator, clock.denominator);
        const std::int64_t change =
            std::int64_t{std::bit_cast<std::uint32_t>(time)} - std::bit_cast<std::uint32_t>(expected) - correction;
        if (!(static_cast<double>(std::abs(change)) < largest_number / 2)) return std::nullopt;
        counted.changes.push_back(static_cast<std::int32_t>(change));
        correction += change;
        sum_of_widths += stream::bit_length(stream::zigzag(counted.changes.back()));
    }
    counted.order = std::min(static_cast<unsigned>(sum_of_widths / static_cast<double>(times.size())),
                             (1U << correction_order_bits) - 1);
    return counted;
}

template <class Sink>
void write_ticks(Sink& sink, const Ticks& counted) {
    const std::vector<std::uint32_t>& ticks = counted.ticks;
    const auto gap_before = [&](std::size_t key) { return ticks[key] - ticks[key - 1]; };
    const bool has_gaps =
        std::ranges::adjacent_find(ticks, [](std::uint32_t a, std::uint32_t b) { return b != a + 1; }) != ticks.end();
    const bool has_corrections = std::ranges::count(counted.changes, 0) < std::ssize(ticks);
    sink.number(counted.clock.numerator - 1, 0);
    sink.number(counted.clock.denominator - 1, rate_order);
    sink.number(ticks.front(), 0);
    sink.flag(has_gaps);
    sink.flag(has_corrections);
    if (has_corrections) sink.bits(counted.order, correction_order_bits);
    for (std::size_t key = 0, run_end = 1; key < ticks.size(); ++key) {
        if (has_gaps && key == run_end) {
            while (run_end < ticks.size() && gap_before(run_end) == gap_before(key)) ++run_end;
            sink.number(gap_before(key), 0);
            sink.number(static_cast<std::uint32_t>(run_end - key - 1), 0);
        }
        if (has_corrections) sink.signed_number(counted.changes[key], counted.order);
    }
}

}  // namespace

void write_floats(std::span<const float> floats, std::vector<std::uint8_t>& plain) {
    const auto* bytes = reinterpret_cast<const std::uint8_t*>(floats.data());
    plain.insert(plain.end(), bytes, bytes + floats.size_bytes());
}

void write_timeline(std::span<const float> times, stream::BitWriter& heads, std::vector<std::uint8_t>& plain) {
    std::optional<Ticks> best;
    std::size_t least = 8 * times.size_bytes();
    for (const Clock& clock : likely_clocks(times)) {
        std::optional<Ticks> counted = count_ticks(times, clock);
        if (!counted) continue;
        stream::BitCounter counter;
        write_ticks(counter, *counted);
        if (counter.size() >= least) continue;
        least = counter.size();
        best = std::move(counted);
    }
    heads.number(static_cast<std::uint32_t>(times.size() - 1), count_order);
    heads.flag(best.has_value());
    if (best) {
        write_ticks(heads, *best);
    } else {
        write_floats(times, plain);
    }
}

}  // namespace cubewarp::clips
