#include "encoder/codec/stream/write_span.hpp"

#include <algorithm>

namespace cubewarp::stream {
namespace {

void write_point(BitWriter& writer, std::uint32_t resolution, const Coordinates& point) {
    for (const std::int32_t coordinate : point) {
        const std::uint32_t value = zigzag(coordinate);
        const auto width = [&](unsigned choice) { return coordinate_width(resolution, choice); };
        const auto cost = [&](unsigned choice) {
            return bit_length(value) <= width(choice) ? width(choice) + choice : 64;
        };
        const unsigned choice = std::ranges::min(std::array{0U, 1U, 2U, 3U}, {}, cost);
        writer.unary(choice, 3);
        writer.bits(value, width(choice));
    }
}

bool is_rung(std::uint32_t resolution) {
    return rung_resolution(rung_for(resolution)) == resolution;
}

bool is_usual(const Grid& lattice, SpanKind kind) {
    return lattice.charts == 1 && lattice.origin == Coordinates{} && is_rung(lattice.reference.resolution) &&
           (kind == SpanKind::hold ? lattice.resolution == 1 : is_rung(lattice.resolution));
}

void write_usual_lattice(BitWriter& writer, SpanKind kind, SpanHistory& history, const Grid& lattice) {
    const int rung = rung_for(lattice.reference.resolution);
    writer.flag(rung != history.reference_rung);
    if (rung != history.reference_rung) writer.signed_number(rung - history.reference_rung, 4);
    history.reference_rung = rung;
    if (kind != SpanKind::hold) writer.signed_number(rung_for(lattice.resolution) - rung - usual_rung_gap, 3);
}

void write_any_lattice(BitWriter& writer, const Grid& lattice) {
    writer.unary(lattice.charts == 8 ? 0 : lattice.charts == 4 ? 1 : 2, 2);
    for (const std::int32_t origin : lattice.origin) writer.flag(origin != 0);
    writer.number(lattice.resolution - 1, 8);
    writer.number(lattice.reference.resolution - 1, 0);
}

void write_lattice(BitWriter& writer, SpanKind kind, SpanHistory& history, const Grid& lattice) {
    const bool usual = is_usual(lattice, kind);
    writer.flag(!usual);
    usual ? write_usual_lattice(writer, kind, history, lattice) : write_any_lattice(writer, lattice);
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

int rung_for(double resolution) {
    int rung = 0;
    while (rung < last_rung && rung_resolution(rung + rungs_per_octave) < resolution) rung += rungs_per_octave;
    while (rung < last_rung && rung_resolution(rung) < resolution) ++rung;
    return rung;
}

void write_span(BitWriter& writer, bool starts_block, SpanHistory& history, const Span& span) {
    writer.flag(span.starts_track);
    writer.unary(static_cast<unsigned>(span.kind), 3);
    if (span.starts_track || starts_block) write_lattice(writer, span.kind, history, span.lattice);

    const bool holds = span.kind == SpanKind::hold;
    std::uint32_t& count = history.counts[holds ? 1 : 0];
    writer.flag(span.count != count);
    if (span.count != count) writer.number(span.count, holds ? 2 : 5);
    count = span.count;
    if (span.kind == SpanKind::cycle) writer.number(span.coded_count, 5);
    if (span.kind == SpanKind::scatter) return;

    writer.bits(span.chart, bit_length(span.lattice.charts - 1));
    writer.flag(span.first != Coordinates{});
    if (span.first != Coordinates{}) write_point(writer, span.lattice.resolution, span.first);
    if (span.coded_count > 1) write_style(writer, span.style);
}

}  // namespace cubewarp::stream
