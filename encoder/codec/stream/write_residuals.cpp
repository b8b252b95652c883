// One function writes a list, to a BitWriter or to a BitCounter, so a price is never out of step with the real thing.
// The writer's only choice is the list's profile: it guesses one from the values, and then tries its neighbours.
#include "encoder/codec/stream/write_residuals.hpp"

#include <algorithm>
#include <array>
#include <cassert>

namespace cubewarp::stream {
namespace {

struct Tables {
    std::array<std::array<Codeword, symbol_count>, code_count> codes;
    std::array<std::array<Expectation, activities>, Profile::count> expectations;

    Tables() {
        for (unsigned code = 0; code < code_count; ++code) codes[code] = make_code(code);
        for (unsigned fields = 0; fields < Profile::count; ++fields) expectations[fields] = make_expectations({fields});
    }
};

const Tables& shared_tables() {
    static const Tables tables;
    return tables;
}

bool is_zero(const IntTriple& triple) {
    return (triple[0] | triple[1] | triple[2]) == 0;
}

// Returns the triple's size.
template <class Sink>
unsigned write_triple(Sink& sink, std::span<const Codeword> code, const Expectation& expected,
                      const IntTriple& triple) {
    std::array<std::uint32_t, 3> shifted{};
    std::array<unsigned, 3> widths{};
    std::array<unsigned, 3> prefixes{};
    for (std::size_t axis = 0; axis < 3; ++axis) {
        shifted[axis] = zigzag(triple[axis]) + (1U << expected.orders[axis]);
        widths[axis] = bit_length(shifted[axis] | 1) - 1;
        prefixes[axis] = widths[axis] - expected.orders[axis];
    }
    const unsigned all_prefixes = prefixes[0] | prefixes[1] | prefixes[2];
    const unsigned joined = prefixes[0] + 4 * prefixes[1] + 16 * prefixes[2];
    const bool escapes = all_prefixes > max_joined_prefix || code[joined].length == 0;
    const Codeword codeword = code[escapes ? escape_symbol : joined];
    sink.bits(codeword.bits, codeword.length);
    if (escapes) {
        const unsigned prefix_bits = bit_length(all_prefixes | 2);
        sink.unary(prefix_bits - 2, 3);
        for (const unsigned prefix : prefixes) sink.bits(prefix, prefix_bits);
    }
    for (std::size_t axis = 0; axis < 3; ++axis) sink.bits(shifted[axis] - (1U << widths[axis]), widths[axis]);
    return std::min(widths[0] + widths[1] + widths[2], max_size);
}

template <class Sink>
void write_list(Sink& sink, ContextRule context_rule, Profile profile, std::span<const IntTriple> triples) {
    assert(triples.size() <= max_triples);
    const Tables& tables = shared_tables();
    std::array<std::uint8_t, max_triples> sizes{};
    sink.bits(profile.fields, Profile::bits);
    for (std::size_t i = 0, zeros_end = 0; i < triples.size();) {
        const unsigned activity =
            i < 2 ? profile.initial_activity() : sizes[i - 1] + sizes[relative_of(i, context_rule)];
        const Expectation& expected = tables.expectations[profile.fields][activity];
        const auto& code = tables.codes[expected.code];
        zeros_end = std::max(zeros_end, i);
        while (zeros_end < triples.size() && is_zero(triples[zeros_end])) ++zeros_end;
        const std::size_t zeros = zeros_end - i;
        if (zeros == 0) {
            sizes[i] = static_cast<std::uint8_t>(write_triple(sink, code, expected, triples[i]));
            ++i;
        } else if (zeros < shortest_run) {
            const Codeword zero = code[expected.orders[0] == 0 ? 0 : zero_symbol];
            sink.bits(zero.bits, zero.length);
            ++i;
        } else {
            sink.bits(code[run_symbol].bits, code[run_symbol].length);
            sink.number(static_cast<std::uint32_t>(zeros - shortest_run), run_order);
            i += zeros;
        }
    }
}

std::size_t list_bits(ContextRule context_rule, Profile profile, std::span<const IntTriple> triples) {
    BitCounter counter;
    write_list(counter, context_rule, profile, triples);
    return counter.size();
}

// The entry of Profile::gaps, of the first three, that is nearest to `half_bits / count`.
unsigned nearest_gap(int half_bits, int count) {
    if (half_bits > 4 * count) return 2;
    return half_bits > count ? 1 : 0;
}

// Each gap is the mean difference in length between two axes, where the busier is not zero.
Profile guess_profile(std::span<const IntTriple> triples) {
    std::array<int, 3> nonzero{};
    std::array<int, 3> lengths{};
    for (const IntTriple& triple : triples) {
        for (std::size_t axis = 0; axis < 3; ++axis) {
            nonzero[axis] += triple[axis] != 0 ? 1 : 0;
            lengths[axis] += static_cast<int>(bit_length(2 * zigzag(triple[axis]) + 1));
        }
    }
    Profile profile{1 << 4};  // A damping of 1.
    for (std::size_t axis = 0; axis < 2; ++axis) {
        const int half_bits = 2 * (lengths[axis] - lengths[axis + 1]);
        const unsigned gap = nonzero[axis + 1] == 0 ? 3 : nearest_gap(half_bits, nonzero[axis]);
        profile.fields |= gap << (2 * axis);
    }
    return profile;
}

}  // namespace

void write_residuals(BitWriter& writer, ContextRule context_rule, std::span<const IntTriple> triples) {
    // Each field in turn moves for as long as that helps.
    Profile best = guess_profile(triples);
    std::size_t least = list_bits(context_rule, best, triples);
    for (const unsigned shift : {0U, 2U, 4U}) {
        const unsigned start = (best.fields >> shift) & 3;
        // Up, and then down. A field that goes below zero wraps round, and so ends the loop too.
        for (const unsigned direction : {1U, ~0U}) {
            for (unsigned field = start + direction; field < 4; field += direction) {
                const Profile trial{(best.fields & ~(3U << shift)) | field << shift};
                const std::size_t bits = list_bits(context_rule, trial, triples);
                if (bits >= least) break;
                least = bits;
                best = trial;
            }
        }
    }
    write_list(writer, context_rule, best, triples);
}

std::size_t residual_bits(ContextRule context_rule, std::span<const IntTriple> triples) {
    return list_bits(context_rule, guess_profile(triples), triples);
}

}  // namespace cubewarp::stream
