// Each function here mirrors one of HeaderReader's, in decoder/codec/stream/span.cpp.
#include "encoder/codec/stream/write_span.hpp"

#include <algorithm>
#include <array>

namespace cubewarp::stream {
namespace {

void write_point(BitWriter& writer, std::uint32_t resolution, const Coordinates& point) {
    for (const std::int32_t coordinate : point) {
        const std::uint32_t value = zigzag(coordinate);
        const auto width = [&](unsigned choice) { return coordinate_width(resolution, choice); };
        const auto cost = [&](unsigned choice) {
            constexpr unsigned too_narrow = 64;  // Dearer than any width.
            return bit_length(value) <= width(choice) ? width(choice) + choice : too_narrow;
        };
        const unsigned choice = std::ranges::min(std::array{0U, 1U, 2U, 3U}, {}, cost);
        writer.unary(choice, 3);
        writer.bits(value, width(choice));
    }
}

bool has_resolution_index(std::uint32_t resolution) {
    return resolution_at(resolution_index_for(resolution)) == resolution;
}

bool is_usual(const Grid& lattice, SpanKind kind) {
    return lattice.charts == 1 && lattice.origin == Coordinates{} &&
           has_resolution_index(lattice.reference.resolution) &&
           (kind == SpanKind::hold ? lattice.resolution == 1 : has_resolution_index(lattice.resolution));
}

void write_usual_lattice(BitWriter& writer, SpanKind kind, SpanHistory& history, const Grid& lattice) {
    const int index = resolution_index_for(lattice.reference.resolution);
    writer.flag(index != history.reference_index);
    if (index != history.reference_index) writer.signed_number(index - history.reference_index, reference_index_order);
    history.reference_index = index;
    if (kind != SpanKind::hold)
        writer.signed_number(resolution_index_for(lattice.resolution) - index - usual_index_gap, index_gap_order);
}

void write_any_lattice(BitWriter& writer, const Grid& lattice) {
    constexpr std::array chart_counts{8U, 4U, 1U};
    writer.unary(static_cast<unsigned>(std::ranges::find(chart_counts, lattice.charts) - chart_counts.begin()), 2);
    for (const std::int32_t origin : lattice.origin) writer.flag(origin != 0);
    writer.number(lattice.resolution - 1, any_resolution_order);
    writer.number(lattice.reference.resolution - 1, 0);
}

void write_lattice(BitWriter& writer, SpanKind kind, SpanHistory& history, const Grid& lattice) {
    const bool usual = is_usual(lattice, kind);
    writer.flag(!usual);
    if (usual) {
        write_usual_lattice(writer, kind, history, lattice);
    } else {
        write_any_lattice(writer, lattice);
    }
    writer.flag(lattice.reference.chart != 0);
    if (lattice.reference.chart != 0) writer.bits(lattice.reference.chart, 3);
    write_point(writer, lattice.reference.resolution, lattice.reference.steps);
}

}  // namespace

void write_style(BitWriter& writer, const CurveStyle& style) {
    writer.unary(static_cast<unsigned>(style.filter), 2);
    writer.unary(max_step_bits - style.step_bits, max_step_bits);
    writer.bits(style.shear.order, Shear::order_bits);
    writer.flag(style.shear.has_shares());
    if (!style.shear.has_shares()) return;
    for (const std::int8_t share : style.shear.eighths) writer.bits(zigzag(share), Shear::share_bits);
}

int resolution_index_for(double resolution) {
    int index = 0;
    while (index < last_resolution_index && resolution_at(index + resolutions_per_octave) < resolution)
        index += resolutions_per_octave;
    while (index < last_resolution_index && resolution_at(index) < resolution) ++index;
    return index;
}

void write_span(BitWriter& writer, bool starts_block, SpanHistory& history, const Span& span) {
    writer.flag(span.starts_track);
    writer.unary(static_cast<unsigned>(span.kind), 3);
    if (span.starts_track || starts_block) write_lattice(writer, span.kind, history, span.lattice);

    const bool holds = span.kind == SpanKind::hold;
    std::uint32_t& count = history.counts[holds ? 1 : 0];
    writer.flag(span.count != count);
    if (span.count != count) writer.number(span.count, holds ? hold_count_order : moving_count_order);
    count = span.count;
    if (span.kind == SpanKind::cycle) writer.number(span.coded_count, moving_count_order);
    if (span.kind == SpanKind::scatter) return;

    writer.bits(span.chart, bit_length(span.lattice.charts - 1));
    writer.flag(span.first != Coordinates{});
    if (span.first != Coordinates{}) write_point(writer, span.lattice.resolution, span.first);
    if (span.coded_count > 1) write_style(writer, span.style);
}

}  // namespace cubewarp::stream
