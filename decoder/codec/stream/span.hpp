// A span is a run of one track's keys that share a way of being predicted.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

#include "decoder/codec/grid.hpp"
#include "decoder/codec/stream/bit_reader.hpp"
#include "decoder/codec/stream/residual_code.hpp"

namespace cubewarp::stream {

// A stream has no windows. It holds a lattice, which is a Grid of one level whose origins are 0 or 1, and signed
// coordinates that stand where digits would: x = (2 * coordinate + origin) / resolution.
using Coordinates = std::array<std::int32_t, 3>;

constexpr std::size_t max_coded_keys = max_triples;

enum class SpanKind : std::uint8_t {
    curve,    // Keys on one chart, each interpolated from coarser ones.
    hold,     // One key, repeated.
    cycle,    // A curve, repeated.
    scatter,  // Keys in no smooth order, each predicted from earlier ones of its choice.
};

enum class Filter : std::uint8_t { cubic, quintic, linear };
constexpr std::size_t filter_count = 3;

// A joint mostly turns about one axis, which need not be one of the lattice's. So a curve is coded in sheared
// coordinates: its busiest axis, the second less a share of that, and the third less shares of both.
struct Shear {
    static constexpr unsigned order_bits = 3;
    static constexpr unsigned share_bits = 4;
    static constexpr int unit_bits = 3;
    static constexpr std::array<std::array<std::uint8_t, 3>, 6> orders{
        {{0, 1, 2}, {0, 2, 1}, {1, 0, 2}, {1, 2, 0}, {2, 0, 1}, {2, 1, 0}}};

    std::uint8_t order = 0;
    std::array<std::int8_t, 3> eighths{};  // First in second, first in third, second in third; -8 to 7.

    bool has_shares() const { return (eighths[0] | eighths[1] | eighths[2]) != 0; }

    friend bool operator==(const Shear&, const Shear&) = default;
};

// Residuals count in steps of several coordinates. That way a curve passes between the points that it pays for,
// and rounding to the lattice uses up little of the tolerance.
constexpr unsigned max_step_bits = 2;

struct CurveStyle {
    Filter filter = Filter::cubic;
    std::uint8_t step_bits = 0;  // The step is two to this power.
    Shear shear;

    friend bool operator==(const CurveStyle&, const CurveStyle&) = default;
};

// Returns false if it names no order of the axes.
[[nodiscard]] inline bool read_style(BitReader& reader, CurveStyle& style) {
    Fields fields = reader.fields();
    style.filter = static_cast<Filter>(fields.unary(2));
    style.step_bits = static_cast<std::uint8_t>(max_step_bits - fields.unary(max_step_bits));
    style.shear.order = static_cast<std::uint8_t>(fields.bits(Shear::order_bits));
    const unsigned has_shear = fields.bits(1);  // Without it the shares have no bits, and read as zeros.
    for (std::int8_t& share : style.shear.eighths) {
        share = static_cast<std::int8_t>(unzigzag(fields.bits(has_shear * Shear::share_bits)));
    }
    return style.shear.order < Shear::orders.size();
}

struct Span {
    Grid lattice;
    bool starts_track = false;
    SpanKind kind = SpanKind::hold;
    std::uint32_t count = 0;
    std::uint32_t coded_count = 0;  // Key i beyond these repeats key i - coded_count.

    // Not for a scatter.
    std::uint32_t chart = 0;
    Coordinates first{};
    CurveStyle style;
};

// Resolutions that are cheap to name: sixteen to an octave, from 16 up to the format's limit. The specification calls
// the index of one its rung.
constexpr int resolutions_per_octave = 16;
constexpr int last_resolution_index = 18 * resolutions_per_octave;

constexpr std::uint32_t resolution_at(int index) {
    const auto octave = static_cast<std::uint32_t>(index) / resolutions_per_octave;
    const auto within_octave = static_cast<std::uint32_t>(index) % resolutions_per_octave;
    return (resolutions_per_octave + within_octave) << octave;
}

static_assert(resolution_at(last_resolution_index) == max_resolution);

// A lattice's index is most often about this far above its reference's, so only the difference is stored.
constexpr int usual_index_gap = 26;

// Points are spread widely over their charts, but a rest pose or a hinge puts some coordinates at or near zero.
// So each coordinate of a header chooses one of four widths. The last holds any.
constexpr unsigned coordinate_width(std::uint32_t resolution, unsigned choice) {
    constexpr std::array<unsigned, 4> shortfalls{1, 4, 32, 0};
    return std::max(bit_length(resolution) + 1, shortfalls[choice]) - shortfalls[choice];
}

// The Exp-Golomb orders of a header's numbers.
constexpr unsigned hold_count_order = 2;
constexpr unsigned moving_count_order = 5;
constexpr unsigned reference_index_order = 4;
constexpr unsigned index_gap_order = 3;
constexpr unsigned any_resolution_order = 8;

// What a span's header may leave out because an earlier span of its block said the same.
struct SpanHistory {
    int reference_index = 0;
    std::array<std::uint32_t, 2> counts{};  // Of the last span that moved, and of the last hold.
};

// Reads a header over that of the previous span, whose lattice it keeps unless it has its own.
[[nodiscard]] Status read_span(BitReader& reader, bool starts_block, SpanHistory& history, Span& span);

}  // namespace cubewarp::stream
