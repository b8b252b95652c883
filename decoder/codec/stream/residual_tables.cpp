// Unrolls the codes and the expectations into tables, so that reading a triple takes one look-up in each.
#include "decoder/codec/stream/residual_tables.hpp"

namespace cubewarp::stream {
namespace {

std::uint32_t shape_of_bits(unsigned count) {
    return count << shape::length_at | count << shape::size_at;
}

std::uint32_t shape_of_symbol(unsigned symbol) {
    if (symbol == zero_symbol) return shape::is_zero;
    if (symbol == run_symbol) return shape::is_run;
    if (symbol == escape_symbol) return shape::is_escape;
    return shape_of_bits(symbol % 4 + symbol / 4 % 4 + symbol / 16) | symbol << shape::prefixes_at;
}

}  // namespace

ResidualTables::ResidualTables() {
    for (unsigned profile = 0; profile < Profile::count; ++profile) {
        contexts[profile].initial_activity = Profile{profile}.initial_activity();
        const auto expectations = make_expectations({profile});
        for (std::size_t activity = 0; activity < activities; ++activity) {
            const auto [a, b, c] = expectations[activity].orders;
            const auto orders = static_cast<std::uint32_t>(a | b << 4 | c << 8);
            contexts[profile].codes[activity] = &slots[std::size_t{expectations[activity].code} << max_code_length];
            contexts[profile].shapes[activity] = shape_of_bits(a + b + c) | orders << shape::orders_at;
        }
    }
    for (unsigned code = 0; code < code_count; ++code) {
        const auto codewords = make_code(code);
        for (unsigned symbol = 0; symbol < symbol_count; ++symbol) {
            const auto [bits, length] = codewords[symbol];
            // A codeword owns every slot whose low bits it matches.
            for (unsigned slot = bits; length > 0 && slot < 1U << max_code_length; slot += 1U << length) {
                slots[(code << max_code_length) + slot] =
                    static_cast<std::uint16_t>(shape_of_symbol(symbol) + (length << shape::length_at));
            }
        }
    }
}

const ResidualTables& ResidualTables::shared() {
    static const ResidualTables tables;
    return tables;
}

}  // namespace cubewarp::stream
