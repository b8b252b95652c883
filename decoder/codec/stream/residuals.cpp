#include "decoder/codec/stream/residuals.hpp"

// This file has no vectors. It is compiled for each instruction set because the newer ones shift faster.
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "decoder/codec/stream/residuals.cpp"
#include <hwy/foreach_target.h>
// This must follow foreach_target.h.
#include <hwy/highway.h>

#ifndef CUBEWARP_RESIDUAL_TABLES
#define CUBEWARP_RESIDUAL_TABLES
namespace cubewarp::stream {
namespace {

// The loop keeps the three axes in the low three bytes of a word, so that one addition serves them all.
// A "shape" is such a byte: a value's width in the low six bits, and its prefix in the top two.
constexpr std::uint32_t width_bytes = 0x3F3F3F;
constexpr unsigned shape_per_prefix = 65;
constexpr std::uint32_t is_run = 1U << 30;
constexpr std::uint32_t is_escape = 1U << 31;

static_assert(max_code_length + 3 * (max_order + max_joined_prefix) <= BitReader::peek_bits);

struct Tables {
    // The shapes at order zero, under the codeword's length.
    std::array<std::uint32_t, code_count << max_code_length> symbols;
    // For each damping, axis and activity: the order in that axis's byte, under its share of the code's number.
    std::array<std::array<std::array<std::uint32_t, activities>, 3>, dampings> expectations;
    // For each shape.
    std::array<std::uint32_t, 256> masks, offsets;

    Tables() {
        for (unsigned code = 0; code < code_count; ++code) fill_symbols(code);
        for (unsigned damping = 0; damping < dampings; ++damping) {
            for (unsigned activity = 0; activity < activities; ++activity) {
                const auto [order, level] = expect(activity, damping);
                for (unsigned axis = 0, place = 1; axis < 3; ++axis, place *= 3) {
                    expectations[damping][axis][activity] = order << (8 * axis) | (level * place) << 24;
                }
            }
        }
        for (unsigned order = 0; order <= max_order; ++order) {
            for (unsigned prefix = 0; prefix <= max_joined_prefix; ++prefix) {
                masks[order + shape_per_prefix * prefix] = (1U << (order + prefix)) - 1;
                offsets[order + shape_per_prefix * prefix] = ((1U << prefix) - 1) << order;
            }
        }
    }

    void fill_symbols(unsigned code) {
        const auto codewords = make_code(code);
        for (unsigned symbol = 0; symbol < symbol_count; ++symbol) {
            const std::uint32_t prefixes = (symbol & 3) | (symbol >> 2 & 3) << 8 | (symbol >> 4) << 16;
            const std::uint32_t meaning = symbol == run_symbol      ? is_run
                                          : symbol == escape_symbol ? is_escape
                                                                    : shape_per_prefix * prefixes;
            const auto [bits, length] = codewords[symbol];
            for (unsigned slot = bits; slot < 1U << max_code_length; slot += 1U << length) {
                symbols[(code << max_code_length) + slot] = meaning | std::uint32_t{length} << 24;
            }
        }
    }
};

// Made on first use, because stored tables would be most of a WebAssembly download.
const Tables& shared_tables() {
    static const Tables tables;
    return tables;
}

}  // namespace
}  // namespace cubewarp::stream
#endif

HWY_BEFORE_NAMESPACE();
namespace cubewarp::stream::HWY_NAMESPACE {
namespace {

HWY_INLINE bool read_escaped(BitReader& reader, std::uint32_t orders, Triple& triple, std::uint32_t& widths) {
    const unsigned prefix_bits = 3 + reader.unary(2);
    std::uint32_t prefixes = reader.bits(3 * prefix_bits);
    widths = 0;
    for (unsigned axis = 0; axis < 3; ++axis, prefixes >>= prefix_bits) {
        const unsigned order = (orders >> (8 * axis)) & 255;
        const unsigned width = order + (prefixes & ((1U << prefix_bits) - 1));
        if (width > max_width) return false;
        triple[axis] = static_cast<std::int32_t>(reader.bits(width) + (1U << width) - (1U << order));
        widths |= std::min(width, max_remembered_width) << (8 * axis);
    }
    return true;
}

template <Kinship kinship>
HWY_INLINE bool read_list(BitReader& reader, std::span<Triple> triples) {
    const Tables& tables = shared_tables();
    const auto& expectations = tables.expectations[reader.bits(damping_bits)];
    constexpr std::uint32_t initial = initial_widths[0] | initial_widths[1] << 8 | initial_widths[2] << 16;
    std::array<std::uint32_t, max_triples> widths;
    std::uint32_t previous = initial;

    for (std::size_t i = 0; i < triples.size();) {
        const std::uint32_t activity = 2 * previous + (i < 2 ? initial : widths[relative_of(i, kinship)]);
        const std::uint32_t expected =
            expectations[0][activity & 255] + expectations[1][(activity >> 8) & 255] + expectations[2][activity >> 16];
        const std::uint32_t orders = expected & 0xFFFFFF;
        std::uint64_t bits = reader.peek();
        const std::uint32_t entry =
            tables.symbols[((expected >> 24) << max_code_length) + (bits & ((1U << max_code_length) - 1))];

        if (HWY_LIKELY(entry < is_run)) {
            const std::uint32_t shapes = entry + orders;
            reader.skip(((shapes & 0x3F3F3F3F) * 0x01010101) >> 24);
            bits >>= shapes >> 24;
            HWY_UNROLL(3)
            for (unsigned axis = 0; axis < 3; ++axis) {
                const unsigned shape = (shapes >> (8 * axis)) & 255;
                triples[i][axis] = static_cast<std::int32_t>((bits & tables.masks[shape]) + tables.offsets[shape]);
                bits >>= shape & 63;
            }
            widths[i++] = previous = shapes & width_bytes;
            continue;
        }

        reader.skip((entry >> 24) & 63);
        if (entry >= is_escape) {
            if (!read_escaped(reader, orders, triples[i], previous)) return false;
            widths[i++] = previous;
            continue;
        }
        const RunCode code = run_code(orders != 0);
        const std::size_t end = i + code.shortest + reader.number(code.order);
        if (end > triples.size()) return false;
        for (previous = 0; i < end; ++i) triples[i] = {}, widths[i] = 0;
    }
    return true;
}

}  // namespace

bool residuals_kernel(BitReader& reader, Kinship kinship, std::span<Triple> triples) {
    BitReader local = reader;  // A copy stays in registers.
    const bool sound = kinship == Kinship::parent ? read_list<Kinship::parent>(local, triples)
                                                  : read_list<Kinship::neighbour>(local, triples);
    reader = local;
    return sound;
}

}  // namespace cubewarp::stream::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace cubewarp::stream {

HWY_EXPORT(residuals_kernel);

bool read_residuals(BitReader& reader, Kinship kinship, std::span<Triple> triples) {
    return HWY_DYNAMIC_DISPATCH(residuals_kernel)(reader, kinship, triples);
}

}  // namespace cubewarp::stream
#endif
