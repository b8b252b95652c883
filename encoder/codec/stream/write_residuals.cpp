#include "encoder/codec/stream/write_residuals.hpp"

#include <algorithm>
#include <array>
#include <limits>

namespace cubewarp::stream {
namespace {

using Widths = std::array<unsigned, 3>;

struct Tables {
    std::array<std::array<Codeword, symbol_count>, code_count> codes;
    std::array<std::array<Expectation, activities>, dampings> expectations;

    Tables() {
        for (unsigned code = 0; code < code_count; ++code) codes[code] = make_code(code);
        for (unsigned damping = 0; damping < dampings; ++damping) {
            for (unsigned i = 0; i < activities; ++i) expectations[damping][i] = expect(i, damping);
        }
    }
};

const Tables& shared_tables() {
    static const Tables tables;
    return tables;
}

std::size_t leading_zero_triples(std::span<const Triple> triples) {
    std::size_t count = 0;
    while (count < triples.size() && (triples[count][0] | triples[count][1] | triples[count][2]) == 0) ++count;
    return count;
}

// Returns the widths to remember.
template <class Sink>
Widths write_triple(Sink& sink, std::span<const Codeword> code, const Widths& orders, const Triple& triple) {
    std::array<std::uint32_t, 3> shifted{};
    Widths prefixes{};
    for (std::size_t axis = 0; axis < 3; ++axis) {
        shifted[axis] = zigzag(triple[axis]) + (1U << orders[axis]);
        prefixes[axis] = bit_length(shifted[axis]) - 1 - orders[axis];
    }
    const unsigned all_prefixes = prefixes[0] | prefixes[1] | prefixes[2];
    const bool escapes = all_prefixes > max_joined_prefix;
    const Codeword codeword = code[escapes ? escape_symbol : prefixes[0] + 4 * prefixes[1] + 16 * prefixes[2]];
    sink.bits(codeword.bits, codeword.length);
    if (escapes) {
        const unsigned prefix_bits = bit_length(all_prefixes);
        sink.unary(prefix_bits - 3, 2);
        for (const unsigned prefix : prefixes) sink.bits(prefix, prefix_bits);
    }

    Widths widths{};
    for (std::size_t axis = 0; axis < 3; ++axis) {
        const unsigned width = orders[axis] + prefixes[axis];
        sink.bits(shifted[axis] - (1U << width), width);
        widths[axis] = std::min(width, max_remembered_width);
    }
    return widths;
}

template <class Sink>
void write_list(Sink& sink, Kinship kinship, unsigned damping, std::span<const Triple> triples) {
    const Tables& tables = shared_tables();
    std::array<Widths, max_triples> widths;
    Widths previous = initial_widths;
    sink.bits(damping, damping_bits);

    for (std::size_t i = 0; i < triples.size();) {
        const Widths& relative = i < 2 ? initial_widths : widths[relative_of(i, kinship)];
        Widths orders{};
        unsigned code_number = 0;
        for (std::size_t axis = 3; axis-- > 0;) {
            const auto [order, level] = tables.expectations[damping][2 * previous[axis] + relative[axis]];
            orders[axis] = order;
            code_number = 3 * code_number + level;
        }
        const auto& code = tables.codes[code_number];

        const RunCode run = run_code((orders[0] | orders[1] | orders[2]) != 0);
        const std::size_t zeros = leading_zero_triples(triples.subspan(i));
        if (zeros < run.shortest) {
            widths[i] = previous = write_triple(sink, code, orders, triples[i]);
            ++i;
            continue;
        }
        sink.bits(code[run_symbol].bits, code[run_symbol].length);
        sink.number(static_cast<std::uint32_t>(zeros - run.shortest), run.order);
        previous = {};
        std::fill_n(&widths[i], zeros, previous);
        i += zeros;
    }
}

std::size_t list_bits(Kinship kinship, unsigned damping, std::span<const Triple> triples) {
    BitCounter counter;
    write_list(counter, kinship, damping, triples);
    return counter.size();
}

}  // namespace

void write_residuals(BitWriter& writer, Kinship kinship, std::span<const Triple> triples) {
    std::array<std::size_t, dampings> sizes{};
    for (unsigned damping = 0; damping < dampings; ++damping) sizes[damping] = list_bits(kinship, damping, triples);
    write_list(writer, kinship, static_cast<unsigned>(std::ranges::min_element(sizes) - sizes.begin()), triples);
}

std::size_t residual_bits(Kinship kinship, std::span<const Triple> triples) {
    return list_bits(kinship, 1, triples);
}

}  // namespace cubewarp::stream
