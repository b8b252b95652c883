// The residual code in the form that its reader's loop wants.
#pragma once

#include <array>
#include <cstdint>

#include "decoder/codec/stream/residual_code.hpp"

namespace cubewarp::stream {

// All that is known of a triple but its plain bits, in one word. It is the sum of a part that comes from the
// expectation and a part that comes from the symbol.
namespace shape {
constexpr int length_at = 0;    // 6 bits: the codeword's length and the widths together.
constexpr int prefixes_at = 6;  // 2 bits for each axis.
constexpr int size_at = 12;     // 6 bits.
constexpr int orders_at = 18;   // 4 bits for each axis.

constexpr std::uint32_t size_of(std::uint32_t shape) {
    return (shape >> size_at) & 63;
}

// The top bit of the length. It is set for runs and escapes too, so one test finds all that needs care.
constexpr std::uint32_t is_unusual = 32U << length_at;

// A symbol's part fits in 16 bits, which halves its table. Sizes that it cannot have mark the other symbols.
constexpr std::uint32_t is_zero = 13U << size_at;
constexpr std::uint32_t is_escape = 14U << size_at | is_unusual;
constexpr std::uint32_t is_run = 15U << size_at | is_unusual;
}  // namespace shape

struct ResidualTables {
    // For each activity of one profile.
    struct Contexts {
        std::array<const std::uint16_t*, activities> codes;  // Into `slots`.
        std::array<std::uint32_t, activities> shapes;
        std::uint32_t initial_activity;
    };

    // Made on first use, because stored tables would be most of a WebAssembly download.
    static const ResidualTables& shared();

    std::array<Contexts, Profile::count> contexts;
    std::array<std::uint16_t, code_count << max_code_length> slots;  // A symbol's shape, for each start of the bits.

  private:
    ResidualTables();
};

}  // namespace cubewarp::stream
